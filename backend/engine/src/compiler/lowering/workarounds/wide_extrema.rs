//! LLVM's code generators for x86-64 and wasm32 abort on `maximumf` and `minimumf` of an `f80` or an `f128`.

use crate::compiler::lowering::Internal;
use crate::compiler::lowering::census::Sign;
use crate::compiler::mlir::{Builder, FloatPredicate, Op, TypeExt, Value};

pub const SIGN: Sign = Sign::Where(&["arith.maximumf", "arith.minimumf"], |extremum| {
    extremum.result().ty().scalar().float_bits() > Some(64)
});

pub static STEP: Internal = Internal {
    name: "expand-wide-extrema",
    reason: "LLVM has no maximum or minimum for floats this wide, so they become comparisons.",
    stand_in: None,
    run: |lowering| lowering.replace_each(SIGN, expand),
};

fn expand(extremum: Op, builder: Builder) -> Value {
    let (left, right) = (extremum.operand(0), extremum.operand(1));
    let less = |a, b| builder.compare_floats(FloatPredicate::Less, a, b);
    // The signs put -0 before +0.
    let sign = |number| builder.binary("math.copysign", builder.float(1.0, left.ty()), number);
    let is_ascending = builder.binary("arith.ori", less(left, right), less(sign(left), sign(right)));
    let (first, second) = if extremum.name() == "arith.minimumf" { (left, right) } else { (right, left) };
    let has_nan = builder.compare_floats(FloatPredicate::Unordered, left, right);
    builder.select(has_nan, builder.float(f64::NAN, left.ty()), builder.select(is_ascending, first, second))
}
