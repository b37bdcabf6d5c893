//! MLIR's expansion of `arith.floordivsi` takes -1 to have only 64 bits.
//!
//! Upstream: no report is known. The fault is in or near
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Dialect/Arith/Transforms/ExpandOps.cpp>

use melior::ir::TypeLike;

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-wide-floordivsi",
    reason: "MLIR rounds a quotient of more than 64 bits down wrongly, so the rounding is spelled out.",
    predicate: Predicate::ops(&["arith.floordivsi"]).that(|division| wide_bits(division).is_some()),
    stand_in: None,
    action: Action::Replace(expand),
};

fn wide_bits(division: Op) -> Option<u32> {
    let ty = division.result().ty();
    ty.scalar().integer_bits().filter(|&bits| bits > 64 && !ty.is_tensor())
}

/// The quotient is one less if there is a remainder, and its sign is not the divisor's.
fn expand<'m>(division: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let bits = wide_bits(division).expect("it was found so");
    let (dividend, divisor) = (division.operand(0), division.operand(1));
    let constant = |number| builder.constant(number, divisor.ty());
    let rest = builder.binary("arith.remsi", dividend, divisor);
    // Each of these two answers in its sign bit.
    let is_inexact = builder.binary("arith.ori", rest, builder.binary("arith.subi", constant(0), rest));
    let signs_differ = builder.binary("arith.xori", rest, divisor);
    let both = builder.binary("arith.andi", is_inexact, signs_differ);
    let step = builder.binary("arith.shrsi", both, constant(bits - 1));
    builder.binary("arith.addi", builder.binary("arith.divsi", dividend, divisor), step)
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_ignores, assert_rewrites};

    #[test]
    fn the_rounding_is_spelled_out() {
        let source = "func.func @f(%x: i128, %y: i128) -> i128 {
              %r = arith.floordivsi %x, %y : i128
              return %r : i128
            }";
        assert_rewrites(&PASS, source, &["arith.remsi", "127 : i128", "arith.divsi"]);
    }

    #[test]
    fn an_i64_is_left_to_mlir() {
        let source = "func.func @f(%x: i64, %y: i64) -> i64 {
              %r = arith.floordivsi %x, %y : i64
              return %r : i64
            }";
        assert_ignores(&PASS, source);
    }
}
