//! `lower-vector-mask` replaces the mask that a transfer or a gather has with that of the `vector.mask` around it,
//! so lanes that only the first turns off are accessed (225244).

use mlirplay_model::event::Status;

use crate::compiler::lowering::census::Sign;
use crate::compiler::lowering::{Internal, Lowering};
use crate::compiler::mlir::{Op, TypeExt, Value};

pub const SIGN: Sign = Sign::Where(&["vector.mask"], |mask| inner_mask(mask).is_some());

pub static STEP: Internal = Internal {
    name: "combine-masks",
    reason: "MLIR would drop the mask of an op inside `vector.mask`, so the outer mask takes it in.",
    stand_in: None,
    run: combine_all,
};

fn inner_mask(outer: Op) -> Option<Value> {
    let masked = *outer.children().first()?;
    let (base_at, after_indices) = match masked.name() {
        "vector.transfer_read" | "vector.gather" => (0, 1),
        "vector.transfer_write" => (1, 0),
        _ => return None,
    };
    let rank = masked.operand(base_at).ty().shape()?.sizes?.len();
    masked
        .operands()
        .nth(base_at + 1 + rank + after_indices)
        .filter(|mask| mask.ty() == outer.operand(0).ty())
}

fn combine_all(lowering: &mut Lowering) -> Result<(), Status> {
    for outer in lowering.find(SIGN) {
        let inner = inner_mask(outer).expect("it was found so");
        outer.set_operand(0, lowering.before(outer).binary("arith.andi", outer.operand(0), inner));
    }
    Ok(())
}
