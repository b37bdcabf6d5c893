//! `math.fma` on `bf16` and smaller floats. By way of `f32`, as LLVM does it, the sum would be rounded twice.

use melior::ir::TypeLike;

use crate::compiler::lowering::Internal;
use crate::compiler::lowering::census::Sign;
use crate::compiler::mlir::{Builder, FloatPredicate, Op, Predicate, TypeExt, Value};

pub const SIGN: Sign = Sign::Where(&["math.fma"], |fma| {
    let ty = fma.result().ty();
    ty.has_small_floats() || ty.scalar().is_bf16()
});

pub static STEP: Internal = Internal {
    name: "expand-narrow-fma",
    reason: "A fused multiply-add rounds once, so for this narrow type it is computed exactly in f64.",
    stand_in: None,
    run: |lowering| lowering.replace_each(SIGN, expand),
};

/// The product is exact. An inexact sum becomes its odd neighbour, which a narrow type never takes for a tie.
fn expand(fma: Op, builder: Builder) -> Value {
    let [x, y, z] = [0, 1, 2].map(|at| builder.convert_float(fma.operand(at), builder.ty("f64")));
    let minus = |left, right| builder.binary("arith.subf", left, right);
    let product = builder.binary("arith.mulf", x, y);
    let sum = builder.binary("arith.addf", product, z);
    // Knuth's two-sum gives what the addition rounded away. It is NaN if the sum is not finite.
    let part = minus(sum, product);
    let error = builder.binary("arith.addf", minus(product, minus(sum, part)), minus(z, part));

    let integers = sum.ty().with_element(builder.ty("i64"));
    let [bits, error_bits] = [sum, error].map(|float| builder.cast("arith.bitcast", float, integers));
    let constant = |number| builder.constant("arith", number, integers);
    let signs = builder.binary("arith.xori", bits, error_bits);
    let was_rounded_away = builder.compare(Predicate::SignedLess, signs, constant(0));
    let truncated = builder.select(was_rounded_away, builder.binary("arith.subi", bits, constant(1)), bits);
    let odd = builder.cast("arith.bitcast", builder.binary("arith.ori", truncated, constant(1)), sum.ty());
    let is_inexact = builder.compare_floats(FloatPredicate::NotEqual, error, builder.float(0.0, sum.ty()));
    builder.convert_float(builder.select(is_inexact, odd, sum), fma.result().ty().scalar())
}
