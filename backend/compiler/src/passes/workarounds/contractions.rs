//! `convert-vector-to-llvm` lowers only a contraction that adds, and whose operands have the result's type.
//!
//! Upstream: <https://github.com/llvm/llvm-project/issues/58409>

use melior::ir::TypeLike;
use regex_lite::Regex;

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::vectors::{enclosing_mask, kind};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-contractions",
    reason: "MLIR lowers only sums of products in one type. Narrow operands are extended, and another kind of \
             contraction becomes all its products and a reduction.",
    predicate: Predicate::ops(&["vector.contract"]).that(|contraction| {
        let element = contraction.result().ty().scalar();
        needs_products(contraction) || contraction.operands().any(|operand| operand.ty().scalar() != element)
    }),
    stand_in: None,
    action: Action::Rewrite(expand),
};

/// A vector, and the loop of the contraction that each of its dimensions belongs to.
struct Indexed<'m> {
    value: Value<'m>,
    loops: Vec<usize>,
}

/// A masked sum would become a `vp.reduce`, on which RISC-V's code generator aborts for floats of 16 bits.
fn needs_products(contraction: Op) -> bool {
    let is_half_precision = contraction.result().ty().scalar().float_bits() == Some(16);
    kind(contraction) != "add" || is_half_precision && enclosing_mask(contraction).is_some()
}

fn expand(contraction: Op, inside: Builder) {
    let outside = inside.before(enclosing_mask(contraction).unwrap_or(contraction));
    extend_factors(contraction, outside);
    if needs_products(contraction) {
        reduce_products(contraction, outside, inside);
    }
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
    let combiner = inside.attribute(&format!("#vector.kind<{}>", kind(contraction)));
    let dimensions = inside.i64_array(0..reduced.len() as i64);
    inside.replace(
        contraction,
        inside.value(
            "vector.multi_reduction",
            &[products, accumulator.value],
            accumulator.value.ty(),
            &[("kind", combiner), ("reduction_dims", dimensions)],
        ),
    );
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
fn spread<'m>(factor: &Indexed<'m>, other: &Indexed<'m>, order: &[usize], builder: Builder<'m>) -> Value<'m> {
    let sized = |operand: &Indexed| operand.loops.clone().into_iter().zip(operand.value.ty().lanes());
    let missing = sized(other).filter(|(at, _)| !factor.loops.contains(at));
    let (loops, lanes): (Vec<usize>, Vec<_>) = missing.chain(sized(factor)).unzip();
    let repeated =
        builder.cast("vector.broadcast", factor.value, factor.value.ty().scalar().vector_of(&lanes));
    let positions: Vec<usize> =
        order.iter().filter_map(|wanted| loops.iter().position(|at| at == wanted)).collect();
    transpose(repeated, &positions, builder)
}

fn transpose<'m>(vector: Value<'m>, permutation: &[usize], builder: Builder<'m>) -> Value<'m> {
    let lanes = vector.ty().lanes();
    let permuted: Vec<_> = permutation.iter().map(|&at| lanes[at]).collect();
    let ty = vector.ty().scalar().vector_of(&permuted);
    let permutation = builder.i64_array(permutation.iter().map(|&at| at as i64));
    builder.value("vector.transpose", &[vector], ty, &[("permutation", permutation)])
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn a_maximum_of_products_becomes_a_reduction() {
        let source = r#"func.func @f(%x: vector<4xi32>, %start: i32) -> i32 {
              %r = vector.contract {kind = #vector.kind<maxsi>, iterator_types = ["reduction"],
                indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>]}
                %x, %x, %start : vector<4xi32>, vector<4xi32> into i32
              return %r : i32
            }"#;
        assert_rewrites(&PASS, source, &["arith.muli", "vector.multi_reduction <maxsi>"]);
    }
}
