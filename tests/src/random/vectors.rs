//! Statements of `vector`.

use super::builder::{Builder, Statement};
use super::types::{Kind, Ty, bits, list, scalar, vector};

pub const ALL: &[Statement] = &[
    parts,
    strided,
    rearranged,
    shuffled,
    bitcast,
    reduction,
    multi_reduction,
    contraction,
    outer_product,
    scan,
    transfers,
    transfers,
];

fn any_vector(b: &mut Builder, ranks: std::ops::RangeInclusive<usize>) -> (Ty, String) {
    let rank = b.rng.usize(ranks);
    let ty = b.shaped(Kind::Vector, rank);
    let value = b.value(&ty);
    (ty, value)
}

fn kind(b: &mut Builder, ty: &Ty) -> &'static str {
    let floats = ["add", "add", "mul", "maximumf", "minimumf", "maxnumf", "minnumf"];
    b.pick(if ty.is_float() {
        &floats
    } else {
        &["add", "mul", "and", "or", "xor", "maxsi", "maxui", "minsi", "minui"]
    })
}

/// A vector of this shape, or a number if it has no dimension.
fn part(ty: &Ty, shape: &[usize]) -> Ty {
    if shape.is_empty() { scalar(ty.element) } else { ty.shaped(shape) }
}

fn mask(b: &mut Builder, shape: &[usize]) -> (String, Ty) {
    let ty = vector(shape, "i1");
    let name = match b.rng.u8(..3) {
        0 => b.value(&ty),
        1 => b.temporary(format!(
            "vector.constant_mask [{}] : {ty}",
            list(shape.iter().map(|&size| size.div_ceil(2)))
        )),
        _ => {
            let bounds = b.indices(&Vec::from_iter(shape.iter().map(|size| size + 2)));
            b.temporary(format!("vector.create_mask {bounds} : {ty}"))
        }
    };
    (name, ty)
}

/// Half the time, under a mask of this shape.
fn maybe_masked(b: &mut Builder, op: String, shape: &[usize], ty: &Ty) {
    let masking = b.rng.bool().then(|| mask(b, shape));
    b.result(
        masking
            .map_or(op.clone(), |(mask, flags)| format!("vector.mask {mask} {{ {op} }} : {flags} -> {ty}")),
        ty,
    );
}

fn parts(b: &mut Builder) {
    let (ty, source) = any_vector(b, 1..=3);
    let depth = b.rng.usize(1..=ty.shape.len());
    let inner = part(&ty, &ty.shape[depth..]);
    // MLIR lowers an index that is not constant only in the last dimension.
    let position = |b: &mut Builder| {
        list(Vec::from_iter((0..depth).map(|at| {
            if at + 1 == ty.shape.len() {
                b.index_below(ty.shape[at])
            } else {
                b.rng.usize(..ty.shape[at]).to_string()
            }
        })))
    };
    let (from, to, value) = (position(b), position(b), b.value(&inner));
    b.result(format!("vector.extract {source}[{from}] : {inner} from {ty}"), &inner);
    b.result(format!("vector.insert {value}, {source}[{to}] : {inner} into {ty}"), &ty);
}

fn strided(b: &mut Builder) {
    let (ty, source) = any_vector(b, 1..=3);
    let inner = ty.shaped(&Vec::from_iter(ty.shape.iter().map(|&whole| b.rng.usize(1..=whole))));
    let [from, to] = [(); 2].map(|()| {
        list(Vec::from_iter(
            ty.shape.iter().zip(&inner.shape).map(|(whole, size)| b.rng.usize(..=whole - size)),
        ))
    });
    let (sizes, strides) = (list(&inner.shape), list(vec![1; ty.shape.len()]));
    let op = format!(
        "vector.extract_strided_slice {source} {{offsets = [{from}], sizes = [{sizes}], strides = [{strides}]}} : {ty} to {inner}"
    );
    let (slice, target) = (b.result(op, &inner), b.value(&ty));
    b.result(format!("vector.insert_strided_slice {slice}, {target} {{offsets = [{to}], strides = [{strides}]}} : {inner} into {ty}"), &ty);
}

fn rearranged(b: &mut Builder) {
    let (ty, source) = any_vector(b, 2..=3);
    let order = b.permutation(ty.shape.len());
    let turned = ty.shaped(&Vec::from_iter(order.iter().map(|&at| ty.shape[at])));
    b.result(format!("vector.transpose {source}, [{}] : {ty} to {turned}", list(order)), &turned);
    b.result(format!("vector.shape_cast {source} : {ty} to {turned}"), &turned);
    let inner = &ty.shape[b.rng.usize(..=ty.shape.len())..];
    let smaller = part(&ty, &Vec::from_iter(inner.iter().map(|&size| b.pick(&[1, size]))));
    let repeated = b.value(&smaller);
    b.result(format!("vector.broadcast {repeated} : {smaller} to {ty}"), &ty);
}

fn shuffled(b: &mut Builder) {
    let (ty, first) = any_vector(b, 1..=2);
    let (second, mut chosen, mut doubled) = (b.value(&ty), ty.clone(), ty.clone());
    (chosen.shape[0], doubled.shape[ty.shape.len() - 1]) = (3, 2 * ty.shape[ty.shape.len() - 1]);
    let lanes = list([(); 3].map(|()| b.rng.usize(..2 * ty.shape[0])));
    b.result(format!("vector.shuffle {first}, {second} [{lanes}] : {ty}, {ty}"), &chosen);
    b.result(format!("vector.interleave {first}, {second} : {ty} -> {doubled}"), &doubled);
    if ty.shape.len() == 1 {
        let (mixed, even, odd) = (b.value(&doubled), b.name(), b.name());
        b.line(format!("{even}, {odd} = vector.deinterleave {mixed} : {doubled} -> {ty}"));
        b.keep(&odd, &ty);
    }
}

fn bitcast(b: &mut Builder) {
    let [from, to] = [(); 2]
        .map(|()| b.pick(&["i1", "i8", "i16", "i32", "f32", "f64"]))
        .map(|it| vector(&[64 / bits(it) as usize], it));
    let source = b.value(&from);
    b.result(format!("vector.bitcast {source} : {from} to {to}"), &to);
}

fn reduction(b: &mut Builder) {
    let (ty, source) = any_vector(b, 1..=1);
    let (kind, number) = (kind(b, &ty), scalar(ty.element));
    let initial = b.value(&number);
    maybe_masked(
        b,
        format!("vector.reduction <{kind}>, {source}, {initial} : {ty} into {number}"),
        &ty.shape,
        &number,
    );
    b.result(format!("vector.reduction <{kind}>, {source} : {ty} into {number}"), &number);
}

fn multi_reduction(b: &mut Builder) {
    let (ty, source) = any_vector(b, 1..=3);
    let (kept, reduced): (Vec<usize>, Vec<usize>) = (0..ty.shape.len()).partition(|_| b.rng.bool());
    let (kind, result) = (kind(b, &ty), part(&ty, &Vec::from_iter(kept.iter().map(|&at| ty.shape[at]))));
    let initial = b.value(&result);
    maybe_masked(
        b,
        format!(
            "vector.multi_reduction <{kind}>, {source}, {initial} [{}] : {ty} to {result}",
            list(reduced)
        ),
        &ty.shape,
        &result,
    );
}

fn contraction(b: &mut Builder) {
    let (sizes, ty) = (b.shape(3), b.shaped(Kind::Vector, 2));
    let loops = [[0, 2], [2, 1], [0, 1]].map(|[x, y]| if b.rng.bool() { [x, y] } else { [y, x] });
    let maps = list(loops.map(|[x, y]| format!("affine_map<(d0, d1, d2) -> (d{x}, d{y})>")));
    let [left, right, result] = loops.map(|loops| ty.shaped(&loops.map(|at| sizes[at])));
    let kind = if b.rng.bool() { "add" } else { kind(b, &ty) };
    let operands = list([&left, &right, &result].map(|ty| b.value(ty)));
    let attributes = format!(
        "indexing_maps = [{maps}], iterator_types = [\"parallel\", \"parallel\", \"reduction\"], kind = #vector.kind<{kind}>"
    );
    maybe_masked(
        b,
        format!("vector.contract {{{attributes}}} {operands} : {left}, {right} into {result}"),
        &sizes,
        &result,
    );
}

fn outer_product(b: &mut Builder) {
    let (ty, initial) = any_vector(b, 2..=2);
    let ([left, right], kind) = ([0, 1].map(|at| ty.shaped(&ty.shape[at..=at])), kind(b, &ty));
    let (x, y) = (b.value(&left), b.value(&right));
    maybe_masked(
        b,
        format!("vector.outerproduct {x}, {y}, {initial} {{kind = #vector.kind<{kind}>}} : {left}, {right}"),
        &ty.shape,
        &ty,
    );
    if ty.is_float() {
        let other = b.value(&ty);
        b.result(format!("vector.fma {initial}, {other}, {initial} : {ty}"), &ty);
    }
}

fn scan(b: &mut Builder) {
    let (ty, source) = any_vector(b, 2..=2);
    let (along, kind, is_inclusive) = (b.rng.usize(..2), kind(b, &ty), b.rng.bool());
    let edge = ty.shaped(&[ty.shape[1 - along]]);
    let (initial, scanned, last) = (b.value(&edge), b.name(), b.name());
    b.line(format!("{scanned}, {last} = vector.scan <{kind}>, {source}, {initial} {{inclusive = {is_inclusive}, reduction_dim = {along} : i64}} : {ty}, {edge}"));
    b.keep(&scanned, &ty);
    b.keep(&last, &edge);
}

/// They may pass the tensor's ends.
fn transfers(b: &mut Builder) {
    let rank = b.rng.usize(1..=3);
    let (ty, length) = (b.shaped(Kind::Tensor, rank), b.rng.usize(1..=rank));
    let (along, lanes) = (b.permutation(rank)[..length].to_vec(), vector(&b.shape(length), ty.element));
    let dimensions = |list_of: &[usize]| list(list_of.iter().map(|at| format!("d{at}")));
    let map = format!(
        "{{permutation_map = affine_map<({}) -> ({})>}}",
        dimensions(&Vec::from_iter(0..rank)),
        dimensions(&along)
    );
    let in_tensor_order = (0..rank).filter_map(|at| along.iter().position(|&own| own == at));
    let mask_shape = Vec::from_iter(in_tensor_order.map(|at| lanes.shape[at]));
    let (source, padding, written) = (b.value(&ty), b.value(&scalar(ty.element)), b.value(&lanes));
    let (from, to) = (b.indices(&ty.shape), b.indices(&ty.shape));
    maybe_masked(
        b,
        format!("vector.transfer_read {source}[{from}], {padding} {map} : {ty}, {lanes}"),
        &mask_shape,
        &lanes,
    );
    maybe_masked(
        b,
        format!("vector.transfer_write {written}, {source}[{to}] {map} : {lanes}, {ty}"),
        &mask_shape,
        &ty,
    );
}
