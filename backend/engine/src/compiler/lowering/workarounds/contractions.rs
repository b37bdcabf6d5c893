//! `convert-vector-to-llvm` lowers only a contraction that adds (58409), and whose operands have the result's type.

use melior::ir::TypeLike;
use mlirplay_model::event::Status;
use regex_lite::Regex;

use super::reductions::{enclosing_mask, kind};
use crate::compiler::lowering::census::Sign;
use crate::compiler::lowering::{Internal, Lowering};
use crate::compiler::mlir::{Builder, Op, TypeExt, Value, i64_array};

pub const SIGN: Sign = Sign::Where(&["vector.contract"], |contraction| {
    let element = contraction.result().ty().scalar();
    needs_products(contraction) || contraction.operands().any(|operand| operand.ty().scalar() != element)
});

pub static STEP: Internal = Internal {
    name: "expand-contractions",
    reason: "MLIR lowers only sums of products in one type. Narrow operands are extended, and another kind of \
             contraction becomes all its products and a reduction.",
    stand_in: None,
    run: expand_all,
};

/// A vector, and the loop of the contraction that each of its dimensions belongs to.
struct Indexed {
    value: Value,
    loops: Vec<usize>,
}

/// A masked sum would become a `vp.reduce`, on which RISC-V's code generator aborts for floats of 16 bits.
fn needs_products(contraction: Op) -> bool {
    let is_half_precision = contraction.result().ty().scalar().float_bits() == Some(16);
    kind(contraction) != "add" || is_half_precision && enclosing_mask(contraction).is_some()
}

fn expand_all(lowering: &mut Lowering) -> Result<(), Status> {
    for contraction in lowering.find(SIGN) {
        let builder = lowering.before(enclosing_mask(contraction).unwrap_or(contraction));
        extend_factors(contraction, builder);
        if needs_products(contraction) {
            reduce_products(contraction, builder, lowering.before(contraction));
        }
    }
    Ok(())
}

fn extend_factors(contraction: Op, builder: Builder) {
    let element = contraction.result().ty().scalar();
    for (at, factor) in
        contraction.operands().enumerate().filter(|(_, factor)| factor.ty().scalar() != element)
    {
        let ty = factor.ty().with_element(element);
        let extended = if element.is_float() {
            builder.convert_float(factor, element)
        } else {
            let grows = factor.ty().scalar().integer_bits() < element.integer_bits();
            builder.cast(if grows { "arith.extsi" } else { "arith.trunci" }, factor, ty)
        };
        contraction.set_operand(at, extended);
    }
}

/// `outside` inserts before the `vector.mask`, if there is one, and `inside` before the contraction.
fn reduce_products(contraction: Op, outside: Builder, inside: Builder) {
    let [left, right, accumulator] = indexed_operands(contraction);
    let mut reduced: Vec<usize> = [&left.loops[..], &right.loops].concat();
    reduced.retain(|at| !accumulator.loops.contains(at));
    reduced.sort_unstable();
    reduced.dedup();
    // With the reduced loops first, what is left has the accumulator's order.
    let order = [&reduced[..], &accumulator.loops].concat();

    let factors = [spread(&left, &right, &order, outside), spread(&right, &left, &order, outside)];
    let multiply = if accumulator.value.ty().scalar().is_float() { "arith.mulf" } else { "arith.muli" };
    let products = outside.binary(multiply, factors[0], factors[1]);
    if let Some(mask) = enclosing_mask(contraction) {
        mask.set_operand(0, transpose(mask.operand(0), &order, outside));
    }
    let dimensions = i64_array(0..reduced.len());
    contraction.replace_with(inside.value(
        "vector.multi_reduction",
        &[products, accumulator.value],
        accumulator.value.ty(),
        &[("kind", &format!("#vector.kind<{}>", kind(contraction))), ("reduction_dims", &dimensions)],
    ));
}

fn indexed_operands(contraction: Op) -> [Indexed; 3] {
    // The verifier allows only maps that pick loops, which MLIR prints as `(d0, d1, d2) -> (d2, d0)`.
    let maps = contraction.attribute("indexing_maps").expect("the verifier has seen it").to_string();
    let results = Regex::new(r"-> \(([^)]*)\)").expect("it is well-formed");
    let mut maps = results.captures_iter(&maps);
    std::array::from_fn(|at| {
        let map = maps.next().expect("each operand has a map");
        let loops = map[1].split(", ").filter_map(|dimension| dimension.strip_prefix('d')?.parse().ok());
        Indexed { value: contraction.operand(at), loops: loops.collect() }
    })
}

/// `factor`, repeated along the loops that only `other` has, with its dimensions in `order`.
fn spread(factor: &Indexed, other: &Indexed, order: &[usize], builder: Builder) -> Value {
    let sized = |operand: &Indexed| operand.loops.clone().into_iter().zip(operand.value.ty().lanes());
    let missing = sized(other).filter(|(at, _)| !factor.loops.contains(at));
    let (loops, lanes): (Vec<usize>, Vec<_>) = missing.chain(sized(factor)).unzip();
    let repeated =
        builder.cast("vector.broadcast", factor.value, factor.value.ty().scalar().vector_of(&lanes));
    let positions: Vec<usize> =
        order.iter().filter_map(|wanted| loops.iter().position(|at| at == wanted)).collect();
    transpose(repeated, &positions, builder)
}

fn transpose(vector: Value, permutation: &[usize], builder: Builder) -> Value {
    let lanes = vector.ty().lanes();
    let permuted: Vec<_> = permutation.iter().map(|&at| lanes[at]).collect();
    let ty = vector.ty().scalar().vector_of(&permuted);
    builder.value("vector.transpose", &[vector], ty, &[("permutation", &i64_array(permutation))])
}
