//! `convert-index-to-llvm` expands a rounding division into two, of which the unused one can overflow and trap.

use mlirplay_model::event::Status;

use crate::compiler::lowering::census::Sign;
use crate::compiler::lowering::{Internal, Lowering};

pub const SIGN: Sign = Sign::Where(&["index.ceildivs", "index.floordivs"], |_| true);

pub static STEP: Internal = Internal {
    name: "index-division-to-arith",
    reason: "MLIR's expansion of these divisions overflows for the largest and smallest index, and arith's does not.",
    stand_in: None,
    run: replace_all,
};

fn replace_all(lowering: &mut Lowering) -> Result<(), Status> {
    for division in lowering.find(SIGN) {
        let name = if division.name() == "index.ceildivs" { "arith.ceildivsi" } else { "arith.floordivsi" };
        division.replace_with(lowering.before(division).binary(
            name,
            division.operand(0),
            division.operand(1),
        ));
    }
    Ok(())
}
