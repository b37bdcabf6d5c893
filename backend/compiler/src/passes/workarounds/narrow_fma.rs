//! `math.fma` on `bf16` and smaller floats. By way of `f32`, as LLVM does it, the sum would be rounded twice.
//!
//! Upstream: <https://github.com/llvm/llvm-project/issues/131531>

use melior::ir::TypeLike;

use crate::ir::{Builder, CmpfPredicate, CmpiPredicate, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-narrow-fma",
    reason: "A fused multiply-add rounds once, so for this narrow type it is computed exactly in f64.",
    predicate: Predicate::ops(&["math.fma"]).that(|fma| {
        let ty = fma.result().ty();
        ty.has_small_floats() || ty.scalar().is_bf16()
    }),
    stand_in: None,
    action: Action::Replace(expand),
};

/// The product is exact. An inexact sum becomes its odd neighbour, which a narrow type never takes for a tie.
fn expand<'m>(fma: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let [x, y, z] = [0, 1, 2].map(|at| builder.convert_float(fma.operand(at), builder.ty("f64")));
    let minus = |left, right| builder.binary("arith.subf", left, right);
    let product = builder.binary("arith.mulf", x, y);
    let sum = builder.binary("arith.addf", product, z);
    // Knuth's two-sum gives what the addition rounded away. It is NaN if the sum is not finite.
    let part = minus(sum, product);
    let error = builder.binary("arith.addf", minus(product, minus(sum, part)), minus(z, part));

    let integers = sum.ty().with_element(builder.ty("i64"));
    let [bits, error_bits] = [sum, error].map(|float| builder.cast("arith.bitcast", float, integers));
    let constant = |number| builder.constant(number, integers);
    let signs = builder.binary("arith.xori", bits, error_bits);
    let was_rounded_away = builder.compare(CmpiPredicate::Slt, signs, constant(0));
    let truncated = builder.select(was_rounded_away, builder.binary("arith.subi", bits, constant(1)), bits);
    let odd = builder.cast("arith.bitcast", builder.binary("arith.ori", truncated, constant(1)), sum.ty());
    let is_inexact = builder.compare_floats(CmpfPredicate::One, error, builder.float(0.0, sum.ty()));
    builder.convert_float(builder.select(is_inexact, odd, sum), fma.result().ty().scalar())
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn it_is_computed_in_f64() {
        let source = "func.func @f(%x: bf16) -> bf16 {
              %r = math.fma %x, %x, %x : bf16
              return %r : bf16
            }";
        assert_rewrites(&PASS, source, &["bf16 to f64", "arith.mulf", "arith.ori", "f64 to bf16"]);
    }
}
