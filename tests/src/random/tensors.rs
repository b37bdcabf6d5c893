//! Statements of `tensor`.

use super::builder::{Builder, Statement};
use super::types::{Kind, Ty, list, scalar};

pub const ALL: &[Statement] = &[element, slices, slices, reshapes, pad, concat, generate, dynamic];

pub fn any_tensor(b: &mut Builder) -> (Ty, String) {
    let rank = b.rng.usize(1..=3);
    let ty = b.shaped(Kind::Tensor, rank);
    let value = b.value(&ty);
    (ty, value)
}

/// The lists of a slice that fits the shape wherever it starts, and its sizes.
pub fn slice_of(b: &mut Builder, shape: &[usize]) -> (String, Vec<usize>) {
    let (mut offsets, mut sizes, mut steps) = (Vec::new(), Vec::new(), Vec::new());
    for &whole in shape {
        let step = b.rng.usize(1..=2);
        let size = b.rng.usize(1..=whole.div_ceil(step));
        offsets.push(b.index_below(whole - (size - 1) * step));
        sizes.push(size);
        steps.push(step);
    }
    (format!("[{}] [{}] [{}]", list(offsets), list(&sizes), list(steps)), sizes)
}

fn element(b: &mut Builder) {
    let (ty, source) = any_tensor(b);
    let (number, to, from) = (b.value(&scalar(ty.element)), b.indices(&ty.shape), b.indices(&ty.shape));
    b.result(format!("tensor.insert {number} into {source}[{to}] : {ty}"), &ty);
    b.result(format!("tensor.extract {source}[{from}] : {ty}"), &scalar(ty.element));
}

fn slices(b: &mut Builder) {
    let (ty, source) = any_tensor(b);
    let (place, mut sizes) = slice_of(b, &ty.shape);
    if sizes.len() > 1
        && let Some(unit) = sizes.iter().position(|&size| size == 1).filter(|_| b.rng.bool())
    {
        sizes.remove(unit);
    }
    let part = ty.shaped(&sizes);
    let slice = b.result(format!("tensor.extract_slice {source}{place} : {ty} to {part}"), &part);
    let (changed, target) = (b.computed(&slice, &part), b.value(&ty));
    b.result(format!("tensor.insert_slice {changed} into {target}{place} : {part} into {ty}"), &ty);
}

fn reshapes(b: &mut Builder) {
    let ty = b.shaped(Kind::Tensor, 2);
    let (source, flat, turned) =
        (b.value(&ty), ty.shaped(&[ty.count()]), ty.shaped(&[ty.shape[1], ty.shape[0]]));
    let collapsed = b.result(format!("tensor.collapse_shape {source} [[0, 1]] : {ty} into {flat}"), &flat);
    let sizes = list(&turned.shape);
    if b.rng.bool() {
        b.result(
            format!("tensor.expand_shape {collapsed} [[0, 1]] output_shape [{sizes}] : {flat} into {turned}"),
            &turned,
        );
    } else {
        let shape = b.temporary(format!("arith.constant dense<[{sizes}]> : tensor<2xi32>"));
        b.result(format!("tensor.reshape {source}({shape}) : ({ty}, tensor<2xi32>) -> {turned}"), &turned);
    }
}

/// The region of an op that computes an element from its indices.
fn by_index(b: &mut Builder, ty: &Ty, closing: String) {
    let (names, index, number) =
        (Vec::from_iter(ty.shape.iter().map(|_| b.name())), scalar("index"), scalar(ty.element));
    b.line(format!("^bb0({}):", list(names.iter().map(|name| format!("{name}: index")))));
    b.region(&Vec::from_iter(names.iter().map(|name| (name.as_str(), &index))), |b| {
        b.is_scalar_only = true;
        let last = b.temporary(format!("arith.index_cast {} : index to i8", names[names.len() - 1]));
        let cast = if ty.is_float() {
            "sitofp"
        } else if ty.element == "i8" {
            "bitcast"
        } else {
            "extsi"
        };
        let base = b.temporary(format!("arith.{cast} {last} : i8 to {number}"));
        let value = b.computed(&base, &number);
        b.line(format!("tensor.yield {value} : {number}"));
    });
    b.line(closing);
}

fn pad(b: &mut Builder) {
    let (ty, source) = any_tensor(b);
    let [low, high] = [(); 2].map(|()| Vec::from_iter(ty.shape.iter().map(|_| b.rng.usize(..2))));
    let padded = ty.shaped(&Vec::from_iter((0..low.len()).map(|at| low[at] + ty.shape[at] + high[at])));
    let result = b.temporary(format!("tensor.pad {source} low[{}] high[{}] {{", list(low), list(high)));
    by_index(b, &ty, format!("}} : {ty} to {padded}"));
    b.keep(&result, &padded);
}

fn generate(b: &mut Builder) {
    let ty = b.shaped(Kind::Tensor, 2);
    let result = b.temporary("tensor.generate {");
    by_index(b, &ty, format!("}} : {ty}"));
    b.keep(&result, &ty);
}

fn concat(b: &mut Builder) {
    let (ty, first) = any_tensor(b);
    let (along, number, mut joined) =
        (b.rng.usize(..ty.shape.len()), b.value(&scalar(ty.element)), ty.clone());
    let second = b.temporary(format!("tensor.splat {number} : {ty}"));
    joined.shape[along] *= 2;
    b.result(format!("tensor.concat dim({along}) {first}, {second} : ({ty}, {ty}) -> {joined}"), &joined);
}

/// Through a tensor whose size, which may be 0, is known only at run time.
fn dynamic(b: &mut Builder) {
    let ty = b.shaped(Kind::Tensor, 1);
    let (source, target, length, zero) =
        (b.value(&ty), b.value(&ty), b.index_below(ty.shape[0] + 1), b.index(0));
    let open = format!("tensor<?x{}>", ty.element);
    let slice = b.temporary(format!("tensor.extract_slice {source}[0] [{length}] [1] : {ty} to {open}"));
    let squared = b.temporary(format!("{} {slice}, {slice} : {open}", ty.arith("mul")));
    let size = b.result(format!("tensor.dim {squared}, {zero} : {open}"), &scalar("index"));
    b.result(format!("tensor.insert_slice {squared} into {target}[0] [{size}] [1] : {open} into {ty}"), &ty);
}
