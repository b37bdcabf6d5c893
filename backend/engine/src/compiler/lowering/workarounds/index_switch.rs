//! `convert-scf-to-cf` looks at only the low 32 bits of a switch's key and cases (111589).

use mlirplay_model::event::Status;

use crate::compiler::lowering::census::Sign;
use crate::compiler::lowering::{Internal, Lowering};
use crate::compiler::mlir::{Builder, Op, Predicate, i64_array};

pub const SIGN: Sign = Sign::Op("scf.index_switch");

pub static STEP: Internal = Internal {
    name: "renumber-switch-cases",
    reason: "MLIR compares only 32 bits of a switch's key, so the key and the cases are mapped to small numbers.",
    stand_in: None,
    run: renumber_all,
};

fn renumber_all(lowering: &mut Lowering) -> Result<(), Status> {
    for switch in lowering.find(SIGN) {
        if let Some(cases) = renumber(switch, lowering.before(switch)) {
            switch.set_attribute("cases", lowering.report.mlir.attribute(&i64_array(cases)));
        }
    }
    Ok(())
}

/// Gives the switch its new key, and returns the new cases. `None` if it has only a default.
fn renumber(switch: Op, builder: Builder) -> Option<Vec<i64>> {
    let cases = switch.integers("cases");
    let (lowest, highest) = (*cases.iter().min()?, *cases.iter().max()?);
    let key = builder.cast("arith.index_cast", switch.operand(0), builder.ty("i64"));
    let constant = |number: i64| builder.constant("arith", number, key.ty());
    let (key, cases) = match highest.checked_sub(lowest).filter(|&span| span < i32::MAX.into()) {
        Some(span) => {
            let distance = builder.binary("arith.subi", key, constant(lowest));
            let clamped = builder.binary("arith.minui", distance, constant(span + 1));
            (clamped, cases.iter().map(|case| case - lowest).collect())
        }
        None => {
            let position = (0..).zip(&cases).fold(constant(-1), |otherwise, (position, &case)| {
                let matches = builder.compare(Predicate::Equal, key, constant(case));
                builder.select(matches, constant(position), otherwise)
            });
            (position, (0..cases.len() as i64).collect())
        }
    };
    switch.set_operand(0, builder.cast("arith.index_cast", key, builder.ty("index")));
    Some(cases)
}
