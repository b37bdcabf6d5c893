//! `convert-scf-to-cf` looks at only the low 32 bits of a switch's key and cases.
//!
//! Upstream: <https://github.com/llvm/llvm-project/issues/111589>

use crate::ir::{Builder, CmpiPredicate, Op};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "renumber-switch-cases",
    reason: "MLIR compares only 32 bits of a switch's key, so the key and the cases are mapped to small numbers.",
    predicate: Predicate::ops(&["scf.index_switch"]),
    stand_in: None,
    action: Action::Rewrite(rewrite),
};

fn rewrite(switch: Op, builder: Builder) {
    if let Some(cases) = renumber(switch, builder) {
        switch.set_attribute("cases", builder.i64_array(cases));
    }
}

/// Gives the switch its new key, and returns the new cases. `None` if it has only a default.
fn renumber(switch: Op, builder: Builder) -> Option<Vec<i64>> {
    let cases = switch.integers("cases");
    let (lowest, highest) = (*cases.iter().min()?, *cases.iter().max()?);
    let key = builder.cast("arith.index_cast", switch.operand(0), builder.ty("i64"));
    let constant = |number: i64| builder.constant(number, key.ty());
    let (key, cases) = match highest.checked_sub(lowest).filter(|&span| span < i32::MAX.into()) {
        Some(span) => {
            let distance = builder.binary("arith.subi", key, constant(lowest));
            let clamped = builder.binary("arith.minui", distance, constant(span + 1));
            (clamped, cases.iter().map(|case| case - lowest).collect())
        }
        None => {
            let position = (0..).zip(&cases).fold(constant(-1), |otherwise, (position, &case)| {
                let matches = builder.compare(CmpiPredicate::Eq, key, constant(case));
                builder.select(matches, constant(position), otherwise)
            });
            (position, (0..cases.len() as i64).collect())
        }
    };
    switch.set_operand(0, builder.cast("arith.index_cast", key, builder.ty("index")));
    Some(cases)
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_holds, rewritten};

    #[test]
    fn cases_count_from_the_lowest() {
        let source = "func.func @f(%key: index) {
              scf.index_switch %key case 4294967296 { scf.yield } case 4294967298 { scf.yield } default { scf.yield }
              return
            }";
        assert_holds(&rewritten(&PASS, source), &["arith.minui", "case 0", "case 2"]);
    }
}
