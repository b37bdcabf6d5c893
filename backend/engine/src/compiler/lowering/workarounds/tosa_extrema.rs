//! MLIR starts TOSA's maxima and minima from the largest finite number, where the specification has an infinity.
//! The maximum of infinities then comes out finite (222140).

use std::collections::HashSet;

use mlirplay_model::event::Status;

use crate::compiler::lowering::census::Sign;
use crate::compiler::lowering::rules::{Step, TOSA_REASON, TOSA_TO_LINALG};
use crate::compiler::lowering::{Internal, Lowering, planner};
use crate::compiler::mlir::{Op, TypeExt, Value};

pub const SIGN: Sign =
    Sign::Where(&["tosa.reduce_max", "tosa.reduce_min", "tosa.argmax", "tosa.max_pool2d"], |op| {
        op.operand(0).ty().scalar().float_bits() >= Some(16)
    });

pub static STEP: Internal = Internal {
    name: "start-extrema-at-infinity",
    reason: "TOSA's maxima and minima start from an infinity, and not from the largest finite number as in MLIR.",
    stand_in: None,
    run: convert,
};

const CONSTANTS: Sign = Sign::Op("arith.constant");

/// The conversion runs in between, since only that tells its constants from the program's.
fn convert(lowering: &mut Lowering) -> Result<(), Status> {
    let written: HashSet<Value> = lowering.find(CONSTANTS).into_iter().map(Op::result).collect();
    planner::run(&Step::Passes(TOSA_TO_LINALG), TOSA_REASON, lowering)?;
    for constant in
        lowering.find(CONSTANTS).into_iter().filter(|constant| !written.contains(&constant.result()))
    {
        let is_start = |&(user, _): &(Op, usize)| matches!(user.name(), "linalg.fill" | "tensor.yield");
        // Every other value that the conversion fills or pads with is 0 or 1.
        if let Some(largest) = constant.float("value").filter(|number| number.abs() > 1.0) {
            let starts: Vec<_> = constant.result().uses().into_iter().filter(is_start).collect();
            for (user, at) in starts {
                let infinity = f64::INFINITY.copysign(largest);
                user.set_operand(at, lowering.before(constant).float(infinity, constant.result().ty()));
            }
        }
    }
    Ok(())
}
