//! Statements of `memref` and `bufferization`, and the other dialects' ops on memory.

use super::builder::{Builder, Statement};
use super::tensors::slice_of;
use super::types::{Kind, Ty, list, scalar, vector};

pub const ALL: &[Statement] = &[in_memory, in_memory, in_memory, global, bytes];

/// Each gets a filled memref of rank 2.
const CHANGES: [fn(&mut Builder, &str, &Ty); 9] =
    [store, view, reshaped, atomic, by_lanes, masked, gathered, affine_sweep, transposed_copy];

fn filled(b: &mut Builder, op: &str, contents: &Ty) -> String {
    let (ty, value) = (contents.in_kind(Kind::Memref), b.value(contents));
    let memory = b.temporary(format!("memref.{op}() : {ty}"));
    b.line(format!(
        "bufferization.materialize_in_destination {value} in writable {memory} : ({contents}, {ty}) -> ()"
    ));
    memory
}

fn in_memory(b: &mut Builder) {
    let (contents, op) = (b.shaped(Kind::Tensor, 2), b.pick(&["alloc", "alloca"]));
    let (memory, ty) = (filled(b, op, &contents), contents.in_kind(Kind::Memref));
    for _ in 0..b.rng.usize(1..4) {
        b.pick(&CHANGES)(b, &memory, &ty);
    }
    let copy = b.temporary(format!("bufferization.clone {memory} : {ty} to {ty}"));
    if op == "alloc" {
        b.line(format!("memref.dealloc {memory} : {ty}"));
    }
    b.result(format!("bufferization.to_tensor {copy} restrict : {ty} to {contents}"), &contents);
}

fn store_into(b: &mut Builder, memory: &str, shape: &Ty, ty: &str) {
    let (number, to, from) =
        (b.value(&scalar(shape.element)), b.indices(&shape.shape), b.indices(&shape.shape));
    b.line(format!("memref.store {number}, {memory}[{to}] : {ty}"));
    b.result(format!("memref.load {memory}[{from}] : {ty}"), &scalar(shape.element));
}

fn store(b: &mut Builder, memory: &str, ty: &Ty) {
    store_into(b, memory, ty, &ty.to_string());
}

fn view(b: &mut Builder, memory: &str, ty: &Ty) {
    let (place, sizes) = slice_of(b, &ty.shape);
    let steps: Vec<usize> =
        place.rsplit('[').next().unwrap().trim_end_matches(']').split(", ").flat_map(str::parse).collect();
    let strides = list([ty.shape[1] * steps[0], steps[1]]);
    let part = format!("memref<{}x{}x{}, strided<[{strides}], offset: ?>>", sizes[0], sizes[1], ty.element);
    let view = b.temporary(format!("memref.subview {memory}{place} : {ty} to {part}"));
    b.line(format!("linalg.mul ins({view}, {view} : {part}, {part}) outs({view} : {part})"));
    store_into(b, &view, &ty.shaped(&sizes), &part);
    let metadata = b.name();
    b.line(format!(
        "{metadata}:6 = memref.extract_strided_metadata {view} : {part} -> memref<{}>{}",
        ty.element,
        ", index".repeat(5)
    ));
    b.keep(&format!("{metadata}#1"), &scalar("index"));
}

fn reshaped(b: &mut Builder, memory: &str, ty: &Ty) {
    let (flat, turned) = (ty.shaped(&[ty.count()]), ty.shaped(&[ty.shape[1], ty.shape[0]]));
    let collapsed = b.temporary(format!("memref.collapse_shape {memory} [[0, 1]] : {ty} into {flat}"));
    let (sizes, expands) = (list(&turned.shape), b.rng.bool());
    let other = b.temporary(match expands {
        true => format!("memref.expand_shape {collapsed} [[0, 1]] output_shape [{sizes}] : {flat} into {turned}"),
        false => format!("memref.reinterpret_cast {collapsed} to offset: [0], sizes: [{sizes}], strides: [{}, 1] : {flat} to {turned}", ty.shape[0]),
    });
    store(b, &other, &turned);
}

fn atomic(b: &mut Builder, memory: &str, ty: &Ty) {
    let kinds: &[&str] = if ty.is_float() {
        &["addf", "mulf", "maximumf", "assign"]
    } else {
        &["addi", "andi", "maxs", "minu", "muli", "ori", "xori"]
    };
    let (number, kind) = (scalar(ty.element), b.pick(kinds));
    let (value, at) = (b.value(&number), b.indices(&ty.shape));
    b.result(
        format!("memref.atomic_rmw {kind} {value}, {memory}[{at}] : ({number}, {ty}) -> {number}"),
        &number,
    );
}

/// A vector that fits in a row, and the indices of a place for it.
fn row_part(b: &mut Builder, ty: &Ty) -> (Ty, String) {
    let lanes = b.rng.usize(1..=ty.shape[1]);
    (vector(&[lanes], ty.element), b.indices(&[ty.shape[0], ty.shape[1] - lanes + 1]))
}

fn by_lanes(b: &mut Builder, memory: &str, ty: &Ty) {
    let (lanes, at) = row_part(b, ty);
    let loaded = b.result(format!("vector.load {memory}[{at}] : {ty}, {lanes}"), &lanes);
    let changed = b.computed(&loaded, &lanes);
    b.line(format!("vector.store {changed}, {memory}[{at}] : {ty}, {lanes}"));
}

fn masked(b: &mut Builder, memory: &str, ty: &Ty) {
    let ((lanes, at), [load, store]) =
        (row_part(b, ty), b.pick(&[["maskedload", "maskedstore"], ["expandload", "compressstore"]]));
    let (flags, mask, other) = (lanes.of("i1"), b.value(&lanes.of("i1")), b.value(&lanes));
    b.result(
        format!("vector.{load} {memory}[{at}], {mask}, {other} : {ty}, {flags}, {lanes} into {lanes}"),
        &lanes,
    );
    b.line(format!("vector.{store} {memory}[{at}], {mask}, {other} : {ty}, {flags}, {lanes}"));
}

fn gathered(b: &mut Builder, memory: &str, ty: &Ty) {
    let (lanes, row, zero) = (vector(&ty.shape[1..], ty.element), b.index_below(ty.shape[0]), b.index(0));
    let order = format!("[{}]", list(b.permutation(ty.shape[1])));
    let (offsets, mask, other) =
        (b.splat(order, &lanes.of("i32")), b.value(&lanes.of("i1")), b.value(&lanes));
    let operands = format!(
        "{memory}[{row}, {zero}] [{offsets}], {mask}, {other} : {ty}, {}, {}, {lanes}",
        lanes.of("i32"),
        lanes.of("i1")
    );
    b.result(format!("vector.gather {operands} into {lanes}"), &lanes);
    b.line(format!("vector.scatter {operands}"));
}

/// Each element takes in its neighbour, so the order of the iterations matters.
fn affine_sweep(b: &mut Builder, memory: &str, ty: &Ty) {
    let (at, number, last) = (b.name(), scalar(ty.element), ty.shape[0] - 1);
    b.line(format!("affine.for {at} = 1 to {} {{", ty.shape[1]));
    b.region(&[], |b| {
        b.is_scalar_only = true;
        let before = b.temporary(format!("affine.load {memory}[{at} mod {}, {at} - 1] : {ty}", ty.shape[0]));
        let changed = b.computed(&before, &number);
        b.line(format!("affine.store {changed}, {memory}[{last}, {at}] : {ty}"));
    });
    b.line("}");
}

fn transposed_copy(b: &mut Builder, memory: &str, ty: &Ty) {
    let turned = ty.shaped(&[ty.shape[1], ty.shape[0]]);
    let source = filled(b, "alloc", &turned.in_kind(Kind::Tensor));
    let strided = format!("{}, strided<[1, {}]>>", ty.to_string().trim_end_matches('>'), ty.shape[0]);
    let view = b.temporary(format!("memref.transpose {source} (i, j) -> (j, i) : {turned} to {strided}"));
    b.line(format!("memref.copy {view}, {memory} : {strided} to {ty}"));
}

fn global(b: &mut Builder) {
    let ty = b.shaped(Kind::Memref, 1);
    let (name, elements) = (b.name().replace('%', "@"), b.elements(&ty));
    b.symbols += &format!("memref.global \"private\" {name} : {ty} = dense<{elements}>\n");
    let memory = b.temporary(format!("memref.get_global {name} : {ty}"));
    store(b, &memory, &ty);
}

/// Writes bytes as one type, and reads them as another.
fn bytes(b: &mut Builder) {
    let (memory, shift) = (filled(b, "alloc", &vector(&[24], "i8").in_kind(Kind::Tensor)), b.index(8));
    for _ in 0..2 {
        let (element, count) = b.pick(&[("i16", 8), ("i32", 4), ("f32", 4), ("f64", 2)]);
        let ty = vector(&[count], element).in_kind(Kind::Memref);
        let view = b.temporary(format!("memref.view {memory}[{shift}][] : memref<24xi8> to {ty}"));
        store(b, &view, &ty);
    }
}
