//! The kinds of `memref.atomic_rmw` that LLVM lacks: products, and on some targets any update of a narrow float.

use mlirplay_model::event::Status;

use super::census::Sign;
use super::{Internal, Lowering};
use crate::compiler::mlir::{Op, TypeExt};

/// In the order of MLIR's numbers for them.
const KINDS: [&str; 16] = [
    "addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf", "minnumf", "mins",
    "minu", "mulf", "muli", "ori", "xori",
];

pub const SIGN: Sign = Sign::Where(&["memref.atomic_rmw"], |update| {
    kind(update).starts_with("mul") || update.result().ty().float_bits().is_some_and(|bits| bits < 32)
});

pub static STEP: Internal = Internal {
    name: "expand-atomic-updates",
    reason: "LLVM has no such atomic update. A program runs on one thread, so a load and a store do the same.",
    stand_in: None,
    run: expand_all,
};

fn kind(update: Op) -> &'static str {
    KINDS[update.integer("kind").expect("the verifier has seen it") as usize]
}

fn expand_all(lowering: &mut Lowering) -> Result<(), Status> {
    for update in lowering.find(SIGN) {
        // The value, and then the memref and its indices.
        let (builder, mut operands) = (lowering.before(update), update.operands().collect::<Vec<_>>());
        let old = builder.value("memref.load", &operands[1..], update.result().ty(), &[]);
        if kind(update) != "assign" {
            operands[0] = builder.binary(&format!("arith.{}", kind(update)), old, operands[0]);
        }
        builder.op("memref.store", &operands, &[], &[]);
        update.replace_with(old);
    }
    Ok(())
}
