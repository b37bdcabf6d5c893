//! `tm_tensor.attention`, which torch-mlir makes of `scaled_dot_product_attention`.

use super::operands::widen;
use crate::ir::{Builder, CmpfPredicate, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "lower-attention",
    reason: "Attention becomes two matrix products with a softmax between them, in f32 at least.",
    predicate: Predicate::ops(&["tm_tensor.attention"])
        .that(|op| op.operands().all(|it| it.ty().sizes().len() == 3)),
    stand_in: None,
    action: Action::Replace(lower),
};

fn lower<'m>(op: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let [query, key, value] = [0, 1, 2].map(|at| op.operand(at));
    let (mask, ty) = (op.operands().nth(3).filter(|_| op.operands().count() == 5), op.result().ty());
    let float = if ty.element().float_bits() < Some(32) { builder.ty("f32") } else { ty.element() };
    let [batch, queries, depth] = builder.sizes(query)[..] else { unreachable!("it was found with rank 3") };
    let keys = builder.sizes(key)[1];
    let (zero, lowest) = (builder.float(0.0, float), builder.float(f64::NEG_INFINITY, float));
    let get = |tensor, at: &[Value<'m>], inside: Builder<'m>| {
        inside.convert_float(inside.element(tensor, at), float)
    };
    let fold =
        |count, initial, name, term: &dyn Fn(Builder<'m>, Value<'m>) -> Value<'m>, inside: Builder<'m>| {
            inside.for_range([inside.index(0), count], &[initial], |inside, at, total| {
                vec![inside.binary(name, total[0], term(inside, at))]
            })[0]
        };
    let tensor = |sizes: &[Value<'m>], element: &dyn Fn(Builder<'m>, &[Value<'m>]) -> Value<'m>| {
        builder.generate(builder.tensor_type(&vec![None; sizes.len()], float), sizes, element)
    };

    let root = builder.cast("math.sqrt", builder.cast("arith.sitofp", widen(depth, builder), float), float);
    let scale = op.float("scale").map_or_else(
        || builder.arithmetic("div", builder.float(1.0, float), root),
        |it| builder.float(it, float),
    );
    let scores = tensor(&[batch, queries, keys], &|inside, at| {
        let product = |inside: Builder<'m>, k| {
            inside.times(get(query, &[at[0], at[1], k], inside), get(key, &[at[0], at[2], k], inside))
        };
        let score = inside.times(fold(depth, zero, "arith.addf", &product, inside), scale);
        match mask {
            Some(mask) if mask.ty().element().float_bits().is_none() => {
                inside.select(inside.element(mask, at), score, lowest)
            }
            Some(mask) => inside.plus(score, get(mask, at, inside)),
            None => score,
        }
    });
    let over_keys = |tensor, initial, name, at: &[Value<'m>], inside| {
        fold(keys, initial, name, &|inside, k| inside.element(tensor, &[at[0], at[1], k]), inside)
    };
    let maxima =
        tensor(&[batch, queries], &|inside, at| over_keys(scores, lowest, "arith.maximumf", at, inside));
    let weights = tensor(&[batch, queries, keys], &|inside, at| {
        inside.cast(
            "math.exp",
            inside.minus(inside.element(scores, at), inside.element(maxima, &at[..2])),
            float,
        )
    });
    let totals = tensor(&[batch, queries], &|inside, at| over_keys(weights, zero, "arith.addf", at, inside));
    builder.generate(ty, &[batch, queries, builder.sizes(value)[2]], |inside, at| {
        let product = |inside: Builder<'m>, k| {
            inside.times(inside.element(weights, &[at[0], at[1], k]), get(value, &[at[0], k, at[2]], inside))
        };
        let mean = inside.arithmetic(
            "div",
            fold(keys, zero, "arith.addf", &product, inside),
            inside.element(totals, &at[..2]),
        );
        // PyTorch gives zeros where the mask hides every key.
        let is_hidden = inside.compare_floats(CmpfPredicate::Oeq, inside.element(maxima, &at[..2]), lowest);
        inside.convert_float(inside.select(is_hidden, zero, mean), ty.element())
    })
}
