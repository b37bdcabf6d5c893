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
    let needs_export = |&entry: &Op| !functions::is_public(entry) || needs_wrapper(entry, index.lowering);
    index.lowering.entry_op().filter(needs_export).into_iter().collect()
}

/// Only the views show the wrapper: a run calls the plain symbol.
fn needs_wrapper(entry: Op, lowering: &Lowering) -> bool {
    let wrapper = format!("_mlir_ciface_{}", entry.symbol().unwrap_or_default());
    let is_taken = || {
        entry
            .parent()
            .is_some_and(|module| module.children().iter().any(|op| op.symbol().as_deref() == Some(&wrapper)))
    };
    !lowering.job.views.is_empty()
        && entry.name() == "func.func"
        && entry.attribute(C_INTERFACE).is_none()
        && !is_taken()
}

fn export(lowering: &mut Lowering) -> Result<(), Failure> {
    if let Some(entry) = lowering.entry_op() {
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
