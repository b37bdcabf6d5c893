//! `math.isinf` and `math.isnormal`, which no stock pass lowers.

use super::formats::Format;
use crate::compiler::lowering::Internal;
use crate::compiler::lowering::census::Sign;
use crate::compiler::mlir::{Builder, FloatPredicate, Op, Type, TypeExt, Value};

pub const SIGN: Sign = Sign::Where(&["math.isinf", "math.isnormal"], |_| true);

pub static STEP: Internal = Internal {
    name: "expand-float-classes",
    reason: "math.isinf and math.isnormal become comparisons of a number's magnitude.",
    stand_in: None,
    run: |lowering| lowering.replace_each(SIGN, expand),
};

fn expand(op: Op, builder: Builder) -> Value {
    let own = op.operand(0).ty().scalar();
    let element = if own.float_bits() < Some(32) { builder.ty("f32") } else { own };
    let number = builder.convert_float(op.operand(0), element);
    let magnitude = builder.cast("math.absf", number, number.ty());
    let infinity = builder.float(f64::INFINITY, number.ty());
    if op.name() == "math.isinf" {
        return builder.compare_floats(FloatPredicate::Equal, magnitude, infinity);
    }
    let is_finite = builder.compare_floats(FloatPredicate::Less, magnitude, infinity);
    let smallest = smallest_normal(own, number.ty(), builder);
    builder.binary(
        "arith.andi",
        is_finite,
        builder.compare_floats(FloatPredicate::AtLeast, magnitude, smallest),
    )
}

/// The smallest normal number of `own`, as a constant of type `ty`.
fn smallest_normal(own: Type, ty: Type, builder: Builder) -> Value {
    match (Format::of(own), own.float_bits()) {
        (Some(format), _) => builder.float(2f64.powi(i32::from(!format.is_scale()) - format.bias), ty),
        // An f64 cannot hold these, so they are given by their bits.
        (None, Some(80)) => builder.constant("arith", format_args!("{:#x}", 3_u128 << 63), ty),
        (None, Some(128)) => builder.constant("arith", format_args!("{:#x}", 1_u128 << 112), ty),
        // tf32 has the exponents of f32.
        (None, _) => builder.float(f32::MIN_POSITIVE.into(), ty),
    }
}
