//! Works round MLIR 22, whose expansion of `arith.floordivsi` takes -1 to have only 64 bits.

use mlirplay_model::event::Status;
use mlirplay_model::pipeline::Pass;

use super::{Internal, Lowering};
use crate::compiler::mlir::{Builder, Op, TypeExt};

pub static FLOORING: Internal = Internal {
    name: "expand-wide-floordivsi",
    reason: "MLIR rounds a quotient of more than 64 bits down wrongly, so the rounding is spelled out.",
    stand_in: None,
    run: expand_all,
};

/// The width of an `arith.floordivsi` that needs this.
pub fn wide_bits(op: Op) -> Option<u32> {
    let bits = (op.name() == "arith.floordivsi").then(|| op.result().ty().scalar().integer_bits())?;
    bits.filter(|&bits| bits > 64)
}

/// Gets ahead of a pass in the user's own pipeline that would expand one.
pub fn before(pass: &Pass, lowering: &mut Lowering) -> Result<(), Status> {
    let expands = ["arith-expand", "convert-arith-to-llvm", "convert-to-llvm"].contains(&pass.name.as_str());
    let is_due = expands && lowering.root().descendants().into_iter().any(|op| wide_bits(op).is_some());
    if is_due { lowering.internal(&FLOORING) } else { Ok(()) }
}

fn expand_all(lowering: &mut Lowering) -> Result<(), Status> {
    for op in lowering.root().descendants() {
        if let Some(bits) = wide_bits(op) {
            expand(op, bits, lowering.before(op));
        }
    }
    Ok(())
}

/// The quotient is one less if there is a remainder, and its sign is not the divisor's.
fn expand(division: Op, bits: u32, builder: Builder) {
    let (dividend, divisor) = (division.operand(0), division.operand(1));
    let constant = |number| builder.constant("arith", number, divisor.ty());
    let rest = builder.binary("arith.remsi", dividend, divisor);
    // Each of these two answers in its sign bit.
    let is_inexact = builder.binary("arith.ori", rest, builder.binary("arith.subi", constant(0), rest));
    let signs_differ = builder.binary("arith.xori", rest, divisor);
    let both = builder.binary("arith.andi", is_inexact, signs_differ);
    let step = builder.binary("arith.shrsi", both, constant(bits - 1));
    division.replace_with(builder.binary(
        "arith.addi",
        builder.binary("arith.divsi", dividend, divisor),
        step,
    ));
}
