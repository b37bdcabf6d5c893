//! Works round MLIR 22, whose expansion of `arith.floordivsi` takes -1 to have only 64 bits.

use melior::ir::TypeLike;
use mlirplay_model::event::Status;

use crate::compiler::lowering::census::Sign;
use crate::compiler::lowering::{Internal, Lowering};
use crate::compiler::mlir::{Builder, Op, TypeExt};

pub const SIGN: Sign = Sign::Where(&["arith.floordivsi"], |division| wide_bits(division).is_some());

pub static STEP: Internal = Internal {
    name: "expand-wide-floordivsi",
    reason: "MLIR rounds a quotient of more than 64 bits down wrongly, so the rounding is spelled out.",
    stand_in: None,
    run: expand_all,
};

fn wide_bits(division: Op) -> Option<u32> {
    let ty = division.result().ty();
    ty.scalar().integer_bits().filter(|&bits| bits > 64 && !ty.is_tensor())
}

fn expand_all(lowering: &mut Lowering) -> Result<(), Status> {
    for op in lowering.find(SIGN) {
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
