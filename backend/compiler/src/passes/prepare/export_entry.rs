//! Keeps passes from dropping a private entry, and gives the entry the C wrapper that the views show.

use crate::entry::functions;
use crate::failure::Failure;
use crate::ir::Op;
use crate::passes::{Action, InternalPass, Lowering, OpIndex, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "export-entry",
    reason: "The entry is made public, and `llvm.emit_c_interface` gives it, and it alone, a C wrapper.",
    predicate: Predicate::search(unexported_entry),
    stand_in: None,
    action: Action::Module(export),
};

const C_INTERFACE: &str = "llvm.emit_c_interface";

fn unexported_entry<'m>(index: &OpIndex<'m>) -> Vec<Op<'m>> {
    let lowering = index.lowering;
    // Whatever else a caller names keeps its linkage, as it would at home.
    let may_change = |entry: Op| {
        entry.name() == "func.func" || lowering.job.linked_caller().is_none() || is_exported(entry, lowering)
    };
    let needs_export =
        |&entry: &Op| may_change(entry) && (!functions::is_public(entry) || needs_wrapper(entry, lowering));
    lowering.entry_ops().into_iter().filter(needs_export).collect()
}

fn is_exported(entry: Op, lowering: &Lowering) -> bool {
    lowering.linked.iter().any(|it| it.is_exported && entry.symbol().as_deref() == Some(&it.current.name))
}

/// The views show the wrapper, and a generated caller calls it. Any other run calls the plain symbol.
fn needs_wrapper(entry: Op, lowering: &Lowering) -> bool {
    let wrapper = format!("_mlir_ciface_{}", entry.symbol().unwrap_or_default());
    let is_taken = || {
        entry
            .parent()
            .is_some_and(|module| module.children().iter().any(|op| op.symbol().as_deref() == Some(&wrapper)))
    };
    (!lowering.job.views.is_empty() && lowering.entry_op() == Some(entry) || is_exported(entry, lowering))
        && entry.name() == "func.func"
        && entry.attribute(C_INTERFACE).is_none()
        && !is_taken()
}

fn export(lowering: &mut Lowering) -> Result<(), Failure> {
    for entry in PASS.predicate.find(lowering) {
        entry.remove_attribute("sym_visibility");
        if entry.name() == "llvm.func" {
            entry.set_attribute("linkage", lowering.module.attribute("#llvm.linkage<external>"));
        }
        if needs_wrapper(entry, lowering) {
            entry.set_attribute(C_INTERFACE, lowering.module.attribute("unit"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_ignores, assert_rewrites};

    #[test]
    fn a_private_entry_becomes_public() {
        let source = "func.func private @f() { return }";
        assert_rewrites(&PASS, source, &["func.func @f"]);
    }

    #[test]
    fn a_public_one_stays_as_it_is_without_views() {
        let source = "func.func @f() { return }";
        assert_ignores(&PASS, source);
    }
}
