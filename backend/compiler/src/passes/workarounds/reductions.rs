//! MLIR starts some reductions of floats from a value that is not neutral: a masked `maximumf` or `minimumf` from
//! a finite number, and a sum from +0, which turns a sum of -0 into +0.
//! It also cannot lower every masked reduction of `index`, nor can LLVM one of very wide integers or a scalable product.
//!
//! Upstream: <https://github.com/llvm/llvm-project/pull/222275>, for the masked extrema.

use melior::ir::TypeLike;

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::vectors::{enclosing_mask, identity, kind};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "set-reduction-identities",
    reason: "MLIR's start value would change this reduction. A sum starts from -0, and a lane that is masked off \
             becomes the identity.",
    predicate: Predicate::ops(&["vector.reduction"]).that(|reduction| {
        let is_plain_sum = kind(reduction) == "add" && reduction.operands().count() == 1;
        let (ty, is_masked) = (reduction.result().ty(), enclosing_mask(reduction).is_some());
        let is_scalable_product = kind(reduction) == "mul" && reduction.operand(0).ty().is_scalable();
        ty.is_float() && is_plain_sum
            || is_masked
                && (ty.is_float() || ty.is_index() || ty.integer_bits() > Some(64) || is_scalable_product)
    }),
    stand_in: None,
    action: Action::Rewrite(replace),
};

fn replace(reduction: Op, builder: Builder) {
    let outermost = enclosing_mask(reduction).unwrap_or(reduction);
    builder.replace(outermost, rewrite(reduction, builder.before(outermost)));
}

fn rewrite<'m>(reduction: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let (kind, result) = (kind(reduction), reduction.result().ty());
    let mask = enclosing_mask(reduction).map(|mask| mask.operand(0));
    // The smallest floats lack infinities or -0, and are computed in f32 anyway.
    let element = if result.has_small_floats() { builder.ty("f32") } else { result };
    let mut operands: Vec<Value> =
        reduction.operands().map(|operand| builder.convert_float(operand, element)).collect();
    if let Some(mask) = mask {
        operands[0] = builder.select(mask, operands[0], identity(&kind, operands[0].ty(), builder));
    }
    if result.is_float() && kind == "add" && operands.len() == 1 {
        let start = builder.float(-0.0, element);
        operands.push(mask.map_or(start, |mask| {
            // The sum of no lane at all is +0.
            let any = builder.value(
                "vector.reduction",
                &[mask],
                builder.ty("i1"),
                &[("kind", builder.attribute("#vector.kind<or>"))],
            );
            builder.select(any, start, builder.float(0.0, element))
        }));
    }
    let kept: Vec<_> = ["kind", "fastmath"]
        .into_iter()
        .filter_map(|name| Some((name, reduction.attribute(name)?)))
        .collect();
    builder.convert_float(builder.value("vector.reduction", &operands, element, &kept), result)
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn a_lane_that_is_off_becomes_minus_infinity() {
        let source = "func.func @f(%x: vector<4xf32>, %on: vector<4xi1>) -> f32 {
              %r = vector.mask %on { vector.reduction <maximumf>, %x : vector<4xf32> into f32 }
                : vector<4xi1> -> f32
              return %r : f32
            }";
        assert_rewrites(&PASS, source, &["0xFF800000", "arith.select", "vector.reduction <maximumf>"]);
    }
}
