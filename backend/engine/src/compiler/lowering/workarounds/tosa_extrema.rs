//! MLIR starts TOSA's maxima and minima from the largest finite number, where the specification has an infinity.
//! The maximum of infinities then comes out finite (222140). Where NaNs are to be ignored, the start must be a NaN.

use std::collections::HashSet;

use mlirplay_model::event::Status;

use crate::compiler::lowering::census::Sign;
use crate::compiler::lowering::rules::{Step, TOSA_REASON, TOSA_TO_LINALG};
use crate::compiler::lowering::{Internal, Lowering, planner};
use crate::compiler::mlir::{Builder, FloatPredicate, Op, TypeExt, Value};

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
const KERNELS: Sign = Sign::Op("linalg.generic");

/// The conversion runs in between, since only that tells its ops from the program's.
fn convert(lowering: &mut Lowering) -> Result<(), Status> {
    let results = |lowering: &Lowering, sign| -> Vec<Value> {
        lowering.find(sign).into_iter().filter_map(|op| op.results().next()).collect()
    };
    let written: HashSet<Value> = [CONSTANTS, KERNELS, Sign::Op("tensor.pad")]
        .into_iter()
        .flat_map(|it| results(lowering, it))
        .collect();
    planner::run(&Step::Passes(TOSA_TO_LINALG), TOSA_REASON, lowering)?;
    let made = |sign| {
        results(lowering, sign).into_iter().filter(|it| !written.contains(it)).filter_map(Value::definition)
    };
    for constant in made(CONSTANTS) {
        // Every other value that the conversion fills or pads with is 0 or 1.
        if let Some(largest) = constant.float("value").filter(|number| number.abs() > 1.0) {
            restart(constant, f64::INFINITY.copysign(largest), lowering.before(constant));
        }
    }
    made(KERNELS).for_each(|kernel| ignore_nans(kernel, &written, lowering));
    Ok(())
}

/// Has the ops that fill or pad with `constant` take `number` instead.
fn restart(constant: Op, number: f64, builder: Builder) {
    let start = builder.float(number, constant.result().ty());
    for (user, at) in constant.result().uses() {
        if matches!(user.name(), "linalg.fill" | "tensor.yield") {
            user.set_operand(at, start);
        }
    }
}

/// Mends the kernels of `argmax` and `max_pool2d` with `nan_mode = IGNORE`, which are told by their ops.
fn ignore_nans(kernel: Op, written: &HashSet<Value>, lowering: &Lowering) {
    let body = kernel.children();
    let names: Vec<&str> = body.iter().map(|op| op.name()).collect();
    let start = kernel.operands().last().and_then(Value::definition).filter(|op| op.name() == "linalg.fill");
    let Some(start) = start.and_then(|fill| fill.operand(0).definition()) else { return };
    match names[..] {
        ["arith.maximumf", "arith.cmpf", "arith.select", "linalg.yield"] if kernel.arguments().len() == 3 => {
            let (best, new) = (body[0].operand(0), body[0].operand(1));
            body[0].replace_with(lowering.before(body[0]).binary("arith.maxnumf", best, new));
            let made = kernel.operand(0).definition().filter(|_| !written.contains(&kernel.operand(0)));
            if let Some(&padding) =
                made.filter(|op| op.name() == "tensor.pad").map(Op::children).unwrap_or_default().last()
            {
                padding.set_operand(0, lowering.before(padding).float(f64::NAN, padding.operand(0).ty()));
            }
        }
        [
            "linalg.index",
            "arith.index_cast",
            "arith.cmpf",
            "arith.select",
            "arith.select",
            "linalg.yield",
        ] => {
            let (builder, new, best) = (lowering.before(body[2]), body[2].operand(0), body[2].operand(1));
            let is_number = builder.compare_floats(FloatPredicate::Equal, new, new);
            let is_first = builder.compare_floats(FloatPredicate::Unordered, best, best);
            let is_larger = builder.compare_floats(FloatPredicate::Less, best, new);
            let wins = builder.binary("arith.ori", is_first, is_larger);
            body[2].replace_with(builder.binary("arith.andi", is_number, wins));
        }
        _ => return,
    }
    restart(start, f64::NAN, lowering.before(start));
}
