//! MLIR and LLVM compute `math.fpowi` by repeated multiplication. Its error grows with the exponent, and `2^-128`
//! becomes 0 in `f32`, because `2^128` overflows first.

use crate::compiler::lowering::Internal;
use crate::compiler::lowering::census::Sign;
use crate::compiler::mlir::{Builder, Op, TypeExt, Value};

/// Wider floats keep MLIR's way: on wasm32, `pow` has no more digits than an `f64`.
pub const SIGN: Sign =
    Sign::Where(&["math.fpowi"], |power| power.result().ty().scalar().float_bits() <= Some(64));

pub static STEP: Internal = Internal {
    name: "fpowi-to-powf",
    reason: "Repeated multiplication loses digits, so this power is computed by libm, in f64.",
    stand_in: Some("convert-math-to-funcs"),
    run: |lowering| lowering.replace_each(SIGN, by_powf),
};

fn by_powf(power: Op, builder: Builder) -> Value {
    let (base, exponent) = (builder.convert_float(power.operand(0), builder.ty("f64")), power.operand(1));
    let mut result = builder.binary("math.powf", base, builder.cast("arith.sitofp", exponent, base.ty()));
    // As an f64, a large odd exponent becomes an even one.
    if exponent.ty().scalar().integer_bits() > Some(53) {
        let is_odd = builder.cast("arith.trunci", exponent, exponent.ty().with_element(builder.ty("i1")));
        result = builder.select(is_odd, builder.binary("math.copysign", result, base), result);
    }
    builder.convert_float(result, power.result().ty().scalar())
}
