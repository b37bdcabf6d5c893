//! `math-expand-ops` swaps the bounds of `math.clampf`, so that every number becomes the upper one.
//!
//! Upstream: <https://github.com/llvm/llvm-project/pull/175012>

use crate::ir::{Builder, Op, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-clampf",
    reason: "Clamping becomes a minimum and a maximum. MLIR's own expansion swaps the bounds.",
    predicate: Predicate::ops(&["math.clampf"]),
    stand_in: Some("math-expand-ops{ops=clampf}"),
    action: Action::Replace(expand),
};

fn expand<'m>(clamp: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let capped = builder.binary("arith.minimumf", clamp.operand(0), clamp.operand(2));
    builder.binary("arith.maximumf", capped, clamp.operand(1))
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn the_upper_bound_goes_to_the_minimum() {
        let source = "func.func @f(%x: f32, %low: f32, %high: f32) -> f32 {
              %r = math.clampf %x to [%low, %high] : f32
              return %r : f32
            }";
        assert_rewrites(&PASS, source, &["minimumf %arg0, %arg2", "maximumf %0, %arg1"]);
    }
}
