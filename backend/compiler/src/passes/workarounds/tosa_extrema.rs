//! MLIR starts TOSA's maxima and minima from the largest finite number, where the specification has an infinity.
//! The maximum of infinities then comes out finite. Where NaNs are to be ignored, the start must be a NaN.
//!
//! Upstream: <https://github.com/llvm/llvm-project/pull/222140>

use std::collections::HashSet;

use mlirplay_api::pipeline;

use crate::failure::Failure;
use crate::ir::{Builder, CmpfPredicate, Op, TypeExt, Value, ValueId};
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "start-extrema-at-infinity",
    reason: "TOSA's maxima and minima start from an infinity, and not from the largest finite number as in MLIR.",
    predicate: Predicate::ops(&["tosa.reduce_max", "tosa.reduce_min", "tosa.argmax", "tosa.max_pool2d"])
        .that(|op| op.operand(0).ty().scalar().float_bits() >= Some(16)),
    stand_in: None,
    action: Action::Module(convert),
};

pub const TOSA_TO_LINALG: &str = "func.func(tosa-to-linalg-named,tosa-to-linalg)";
pub const TOSA_REASON: &str = "TOSA ops become linalg, tensor, arith and scf ops.";

const MADE_BY_CONVERSION: Predicate = Predicate::ops(&["arith.constant", "linalg.generic", "tensor.pad"]);

/// The conversion runs in between, since only that tells its ops from the program's.
fn convert(lowering: &mut Lowering) -> Result<(), Failure> {
    let id = |op: &Op| op.results().next().map(Value::id);
    let written: HashSet<ValueId> = MADE_BY_CONVERSION.find(lowering).iter().filter_map(id).collect();
    for pass in pipeline::parse(TOSA_TO_LINALG).expect("it is well-formed") {
        lowering.run_stock(&pass, TOSA_REASON)?;
    }
    let mut made = MADE_BY_CONVERSION.find(lowering);
    made.retain(|op| id(op).is_some_and(|id| !written.contains(&id)));
    for &constant in made.iter().filter(|op| op.name() == "arith.constant") {
        // Every other value that the conversion fills or pads with is 0 or 1.
        if let Some(largest) = constant.float("value").filter(|number| number.abs() > 1.0) {
            restart(constant, f64::INFINITY.copysign(largest), lowering.builder(constant));
        }
    }
    for &kernel in made.iter().filter(|op| op.name() == "linalg.generic") {
        ignore_nans(kernel, &written, lowering.builder(kernel));
    }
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
fn ignore_nans(kernel: Op, written: &HashSet<ValueId>, builder: Builder) {
    let body = kernel.children();
    let names: Vec<&str> = body.iter().map(|op| op.name()).collect();
    let start = kernel.operands().last().and_then(Value::definition).filter(|op| op.name() == "linalg.fill");
    let Some(start) = start.and_then(|fill| fill.operand(0).definition()) else { return };
    match names[..] {
        ["arith.maximumf", "arith.cmpf", "arith.select", "linalg.yield"] if kernel.arguments().len() == 3 => {
            let (best, new) = (body[0].operand(0), body[0].operand(1));
            builder.replace(body[0], builder.before(body[0]).binary("arith.maxnumf", best, new));
            let made = kernel.operand(0).definition().filter(|_| !written.contains(&kernel.operand(0).id()));
            if let Some(&padding) =
                made.filter(|op| op.name() == "tensor.pad").map(Op::children).unwrap_or_default().last()
            {
                padding.set_operand(0, builder.before(padding).float(f64::NAN, padding.operand(0).ty()));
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
            let (builder, new, best) = (builder.before(body[2]), body[2].operand(0), body[2].operand(1));
            let is_number = builder.compare_floats(CmpfPredicate::Oeq, new, new);
            let is_first = builder.compare_floats(CmpfPredicate::Uno, best, best);
            let is_larger = builder.compare_floats(CmpfPredicate::Olt, best, new);
            let wins = builder.binary("arith.ori", is_first, is_larger);
            builder.replace(body[2], builder.binary("arith.andi", is_number, wins));
        }
        _ => return,
    }
    restart(start, f64::NAN, builder.before(start));
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn a_maximum_starts_from_minus_infinity() {
        let source = "func.func @f(%x: tensor<4xf32>) -> tensor<1xf32> {
              %r = tosa.reduce_max %x {axis = 0 : i32} : (tensor<4xf32>) -> tensor<1xf32>
              return %r : tensor<1xf32>
            }";
        assert_rewrites(&PASS, source, &["%cst = arith.constant 0xFF800000", "linalg.fill ins(%cst :"]);
    }
}
