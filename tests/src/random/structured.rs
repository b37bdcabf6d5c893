//! Statements of `linalg`, on tensors.

use super::builder::{Builder, Statement};
use super::tensors::any_tensor;
use super::types::{COMMON, Kind, Ty, list, scalar, tensor};

pub const ALL: &[Statement] =
    &[generic, generic, contraction, convolution, rearranged, elementwise, packed, softmax];

/// `inside` follows the operands.
fn named(b: &mut Builder, op: &str, inputs: &[Ty], output: &Ty, inside: &str) {
    let (values, initial) = (list(Vec::from_iter(inputs.iter().map(|ty| b.value(ty)))), b.value(output));
    let ending = if inside.is_empty() { format!("-> {output}") } else { inside.to_owned() };
    b.result(
        format!("linalg.{op} ins({values} : {}) outs({initial} : {output}) {ending}", list(inputs)),
        output,
    );
}

fn generic(b: &mut Builder) {
    let (ty, input) = any_tensor(b);
    let (rank, number) = (ty.shape.len(), scalar(ty.element));
    let (order, kept) = (b.permutation(rank), b.rng.usize(..=rank));
    let pick = |loops: &[usize]| ty.shaped(&Vec::from_iter(loops.iter().map(|&at| ty.shape[at])));
    let (other_ty, output) = (pick(&order), pick(&order[..kept]));
    let (other, initial) = (b.value(&other_ty), b.value(&output));
    let map = |loops: &[usize]| {
        format!(
            "affine_map<({}) -> ({})>",
            list((0..rank).map(|at| format!("d{at}"))),
            list(loops.iter().map(|at| format!("d{at}")))
        )
    };
    let maps = list([map(&Vec::from_iter(0..rank)), map(&order), map(&order[..kept])]);
    let kinds =
        list((0..rank).map(|at| if order[..kept].contains(&at) { "\"parallel\"" } else { "\"reduction\"" }));
    let result = b.temporary(format!(
        "linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} ins({input}, {other} : {ty}, {other_ty}) outs({initial} : {output}) {{"
    ));
    let [x, y, so_far] = [(); 3].map(|()| b.name());
    b.line(format!("^bb0({x}: {number}, {y}: {number}, {so_far}: {number}):"));
    b.region(&[(&y, &number)], |b| {
        b.is_scalar_only = true;
        let dimension = b.rng.usize(..rank);
        b.result(format!("linalg.index {dimension} : index"), &scalar("index"));
        let term = b.computed(&x, &number);
        let combiner = if b.rng.bool() {
            number.arith("add")
        } else if ty.is_float() {
            "arith.maximumf".into()
        } else {
            "arith.minui".into()
        };
        let combined = b.temporary(format!("{combiner} {so_far}, {term} : {number}"));
        b.line(format!("linalg.yield {combined} : {number}"));
    });
    b.line(format!("}} -> {output}"));
    b.keep(&result, &output);
}

/// The inputs may be of another type, which the op casts.
fn contraction(b: &mut Builder) {
    let ([m, n, k], wide) = (<[usize; 3]>::try_from(b.shape(3)).unwrap(), b.pick(&COMMON));
    let narrow = if b.rng.bool() { wide } else { "i8" };
    let (op, shapes): (_, [&[usize]; 3]) = match b.rng.u8(..5) {
        0 => ("dot", [&[k], &[k], &[]]),
        1 => ("matvec", [&[m, k], &[k], &[m]]),
        2 => ("batch_matmul", [&[2, m, k], &[2, k, n], &[2, m, n]]),
        3 => ("batch_reduce_matmul", [&[2, m, k], &[2, k, n], &[m, n]]),
        _ => ("matmul", [&[m, k], &[k, n], &[m, n]]),
    };
    named(b, op, &[tensor(shapes[0], narrow), tensor(shapes[1], narrow)], &tensor(shapes[2], wide), "");
}

fn convolution(b: &mut Builder) {
    let (element, [width, taps, stride, dilation]) =
        (b.pick(&COMMON), [3, 2, 2, 2].map(|most| b.rng.usize(1..=most)));
    let input = tensor(&[1, (width - 1) * stride + (taps - 1) * dilation + 1, 2], element);
    let (op, filter): (_, &[usize]) = match b.rng.u8(..4) {
        0 => ("conv_1d_nwc_wcf", &[taps, 2, 2]),
        1 => ("depthwise_conv_1d_nwc_wc", &[taps, 2]),
        _ => (b.pick(&["pooling_nwc_max", "pooling_nwc_min", "pooling_nwc_sum"]), &[taps]),
    };
    let op = format!(
        "{op} {{strides = dense<{stride}> : tensor<1xi64>, dilations = dense<{dilation}> : tensor<1xi64>}}"
    );
    named(b, &op, &[input, tensor(filter, element)], &tensor(&[1, width, 2], element), "");
}

fn rearranged(b: &mut Builder) {
    let rank = b.rng.usize(2..=3);
    let (ty, order, along) = (b.shaped(Kind::Tensor, rank), b.permutation(rank), b.rng.usize(..rank));
    let mut lower = ty.clone();
    lower.shape.remove(along);
    match b.rng.u8(..4) {
        0 => named(b, "broadcast", &[lower], &ty, &format!("dimensions = [{along}]")),
        1 => named(
            b,
            &format!("reduce {{ {} }}", ty.arith("add")),
            &[ty],
            &lower,
            &format!("dimensions = [{along}]"),
        ),
        2 => named(b, "fill", &[scalar(ty.element)], &ty, ""),
        _ => {
            let turned = ty.shaped(&Vec::from_iter(order.iter().map(|&at| ty.shape[at])));
            named(b, "transpose", &[ty], &turned, &format!("permutation = [{}]", list(order)));
        }
    }
}

fn elementwise(b: &mut Builder) {
    let ty = b.shaped(Kind::Tensor, 2);
    let (op, arity) = match ty.is_float() && b.rng.bool() {
        true => (
            b.pick(&[
                "abs",
                "ceil",
                "exp",
                "negf",
                "reciprocal",
                "sqrt",
                "square",
                "tanh",
                "elementwise kind=#linalg.elementwise_kind<erf>",
            ]),
            1,
        ),
        false => (b.pick(&["add", "sub", "mul", "max", "min"]), 2),
    };
    named(b, op, &vec![ty.clone(); arity], &ty, "");
}

fn packed(b: &mut Builder) {
    let ty = b.shaped(Kind::Tensor, 2);
    let (source, padding, outer, inner) =
        (b.value(&ty), b.value(&scalar(ty.element)), b.permutation(2), b.permutation(2));
    let tiles = [b.rng.usize(1..4), b.rng.usize(1..4)];
    let sizes =
        outer.iter().map(|&at| ty.shape[at].div_ceil(tiles[at])).chain(inner.iter().map(|&at| tiles[at]));
    let tiled = ty.shaped(&Vec::from_iter(sizes));
    let tiling = format!(
        "outer_dims_perm = [{}] inner_dims_pos = [{}] inner_tiles = [{}]",
        list(&outer),
        list(&inner),
        list(&tiled.shape[2..])
    );
    let [room, plain] = [&tiled, &ty].map(|ty| b.temporary(format!("tensor.empty() : {ty}")));
    b.result(
        format!(
            "linalg.pack {source} padding_value({padding} : {}) {tiling} into {room} : {ty} -> {tiled}",
            ty.element
        ),
        &tiled,
    );
    let other = b.value(&tiled);
    b.result(format!("linalg.unpack {other} {tiling} into {plain} : {tiled} -> {ty}"), &ty);
}

fn softmax(b: &mut Builder) {
    let ty = b.shaped(Kind::Tensor, 2).of(b.pick(&["f32", "f64"]));
    let (input, room, along) = (b.value(&ty), b.temporary(format!("tensor.empty() : {ty}")), b.rng.u8(..2));
    b.result(
        format!("linalg.softmax dimension({along}) ins({input} : {ty}) outs({room} : {ty}) -> {ty}"),
        &ty,
    );
}
