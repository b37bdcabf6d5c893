//! MLIR and LLVM compute `math.fpowi` by repeated multiplication. Its error grows with the exponent, and `2^-128`
//! becomes 0 in `f32`, because `2^128` overflows first.
//!
//! Upstream: no report is known. The fault is in or near
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Conversion/MathToFuncs/MathToFuncs.cpp>

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

/// Wider floats keep MLIR's way: on wasm32, `pow` has no more digits than an `f64`.
fn fits_f64(power: Op) -> bool {
    power.result().ty().scalar().float_bits() <= Some(64)
}

pub static PASS: InternalPass = InternalPass {
    name: "fpowi-to-powf",
    reason: "Repeated multiplication loses digits, so this power is computed by libm, in f64.",
    predicate: Predicate::ops(&["math.fpowi"]).that(fits_f64),
    stand_in: Some("convert-math-to-funcs"),
    action: Action::Replace(by_powf),
};

fn by_powf<'m>(power: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let (base, exponent) = (builder.convert_float(power.operand(0), builder.ty("f64")), power.operand(1));
    let mut result = builder.binary("math.powf", base, builder.cast("arith.sitofp", exponent, base.ty()));
    // As an f64, a large odd exponent becomes an even one.
    if exponent.ty().scalar().integer_bits() > Some(53) {
        let is_odd = builder.cast("arith.trunci", exponent, exponent.ty().with_element(builder.ty("i1")));
        result = builder.select(is_odd, builder.binary("math.copysign", result, base), result);
    }
    builder.convert_float(result, power.result().ty().scalar())
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn it_is_computed_in_f64() {
        let source = "func.func @f(%x: f32, %n: i32) -> f32 {
              %r = math.fpowi %x, %n : f32, i32
              return %r : f32
            }";
        assert_rewrites(&PASS, source, &["math.powf", ": f64", "arith.truncf"]);
    }
}
