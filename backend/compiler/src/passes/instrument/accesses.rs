//! Checks the bounds of each access and view, and what the program hands to its caller or to a library.

use melior::ir::TypeLike;

use super::scan::{declare, scan};
use crate::entry::functions;
use crate::failure::Failure;
use crate::ir::{CHECK_MARK, Value};
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "check-accesses",
    reason: "Each access and view gets a bounds check.",
    predicate: Predicate::dialects(&["memref", "vector", "arm_sme"])
        .only_if(|it| it.job.with_checks && !it.has_checks),
    stand_in: None,
    action: Action::Module(check_all),
};

fn check_all(lowering: &mut Lowering) -> Result<(), Failure> {
    lowering.has_checks = true;
    let (root, entries) = (lowering.root(), lowering.entry_ops());
    for op in root.descendants().into_iter().filter(|op| !op.is_checked()) {
        let mut shown: Vec<Value> = match op.name() {
            "func.return" if let Some(entry) = op.parent().filter(|it| entries.contains(it)) => {
                // A caller's buffers are its own business, and may be far larger than the call's work.
                op.operands()
                    .chain(entry.arguments().into_iter().filter(|_| lowering.job.caller.is_none()))
                    .collect()
            }
            "func.call" if op.text("callee").is_some_and(|name| functions::only_reads(&name)) => {
                op.operands().collect()
            }
            _ => Vec::new(),
        };
        shown.retain(|value| value.ty().is_mem_ref() || value.ty().is_unranked_mem_ref());
        // The callee may free an argument, which the playground still shows.
        let returned = op.operands().count();
        for (at, memref) in shown.into_iter().enumerate() {
            let ranked = memref
                .definition()
                .filter(|it| it.name() == "memref.cast")
                .map_or(memref, |it| it.operand(0));
            if at < returned || !is_freed(ranked) {
                scan(op, ranked, true, lowering.builder(op));
            }
        }
        if op.dialect() == "memref" {
            op.verify_at_run_time(&format!("{CHECK_MARK}the bounds check failed: "));
        }
    }
    declare(root, lowering.builder(root));
    Ok(())
}

fn is_freed(memref: Value) -> bool {
    memref.uses().iter().any(|(user, _)| user.name().contains("alloc"))
}
