//! `math-expand-ops` swaps the bounds of `math.clampf`, so that every number becomes the upper one.

use mlirplay_model::event::Status;

use crate::compiler::lowering::census::Sign;
use crate::compiler::lowering::{Internal, Lowering};

pub const SIGN: Sign = Sign::Op("math.clampf");

pub static STEP: Internal = Internal {
    name: "expand-clampf",
    reason: "Clamping becomes a minimum and a maximum. MLIR's own expansion swaps the bounds.",
    stand_in: Some("math-expand-ops{ops=clampf}"),
    run: expand_all,
};

fn expand_all(lowering: &mut Lowering) -> Result<(), Status> {
    for clamp in lowering.find(SIGN) {
        let builder = lowering.before(clamp);
        let capped = builder.binary("arith.minimumf", clamp.operand(0), clamp.operand(2));
        clamp.replace_with(builder.binary("arith.maximumf", capped, clamp.operand(1)));
    }
    Ok(())
}
