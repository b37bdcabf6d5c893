//! MLIR lowers `math.sincos` on a vector of several dimensions to invalid IR.
//!
//! Upstream: no report is known. The fault is in or near
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Conversion/MathToLLVM/MathToLLVM.cpp>

use crate::ir::{Builder, Op};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "split-sincos",
    reason: "MLIR lowers math.sincos on a vector of several dimensions to invalid IR, so it becomes a sine and a cosine.",
    predicate: Predicate::ops(&["math.sincos"]),
    stand_in: None,
    action: Action::Rewrite(split),
};

fn split(both: Op, builder: Builder) {
    for (result, name) in both.results().zip(["math.sin", "math.cos"]) {
        builder.replace_uses(result, builder.cast(name, both.operand(0), result.ty()));
    }
    builder.erase(both);
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn each_result_gets_its_own_op() {
        let source = "func.func @f(%x: f32) -> f32 {
              %sine, %r = math.sincos %x : f32
              return %r : f32
            }";
        assert_rewrites(&PASS, source, &["math.sin", "%1 = math.cos", "return %1"]);
    }
}
