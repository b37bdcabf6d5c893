//! LLVM's code generators for x86-64 and wasm32 abort on `maximumf` and `minimumf` of an `f80` or an `f128`.
//!
//! Upstream: <https://github.com/llvm/llvm-project/issues/139381>

use crate::ir::{Builder, CmpfPredicate, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-wide-extrema",
    reason: "LLVM has no maximum or minimum for floats this wide, so they become comparisons.",
    predicate: Predicate::ops(&["arith.maximumf", "arith.minimumf"])
        .that(|extremum| extremum.result().ty().scalar().float_bits() > Some(64)),
    stand_in: None,
    action: Action::Replace(expand),
};

fn expand<'m>(extremum: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let (left, right) = (extremum.operand(0), extremum.operand(1));
    let less = |a, b| builder.compare_floats(CmpfPredicate::Olt, a, b);
    // The signs put -0 before +0.
    let sign = |number| builder.binary("math.copysign", builder.float(1.0, left.ty()), number);
    let is_ascending = builder.binary("arith.ori", less(left, right), less(sign(left), sign(right)));
    let (first, second) = if extremum.name() == "arith.minimumf" { (left, right) } else { (right, left) };
    let has_nan = builder.compare_floats(CmpfPredicate::Uno, left, right);
    builder.select(has_nan, builder.float(f64::NAN, left.ty()), builder.select(is_ascending, first, second))
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_ignores, assert_rewrites};

    #[test]
    fn it_becomes_comparisons() {
        let source = "func.func @f(%x: f128, %y: f128) -> f128 {
              %r = arith.maximumf %x, %y : f128
              return %r : f128
            }";
        assert_rewrites(&PASS, source, &["cmpf olt", "cmpf uno", "arith.select"]);
    }

    #[test]
    fn an_f64_is_left_to_llvm() {
        let source = "func.func @f(%x: f64, %y: f64) -> f64 {
              %r = arith.maximumf %x, %y : f64
              return %r : f64
            }";
        assert_ignores(&PASS, source);
    }
}
