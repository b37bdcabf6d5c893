//! The steps that settle what the program is: the user's patterns, the entry, and the module that holds it.

use mlirplay_model::diagnostic::Diagnostic;
use mlirplay_model::event::Status;
use mlirplay_model::target::Target;

use super::census::{Census, Sign};
use super::{Internal, Lowering, narrow};
use crate::compiler::functions;
use crate::compiler::mlir::Op;

const C_INTERFACE: &str = "llvm.emit_c_interface";

pub static PATTERNS: Internal = Internal {
    name: "apply-pdl-patterns",
    reason: "The PDL patterns of `module @patterns` rewrite the program, and that module is dropped.",
    stand_in: None,
    run: apply_patterns,
};

pub static EXPORT: Internal = Internal {
    name: "export-entry",
    reason: "The entry is made public, and `llvm.emit_c_interface` gives it, and it alone, a C wrapper.",
    stand_in: None,
    run: export_entry,
};

pub static HOISTING: Internal = Internal {
    name: "hoist-module",
    reason: "Only the outermost module is translated, so the one that holds the entry takes its place.",
    stand_in: None,
    run: hoist_module,
};

/// What comes before any pipeline, the user's or ours.
pub fn run(lowering: &mut Lowering) -> Result<(), Status> {
    if patterns(lowering.root()).is_some() {
        lowering.internal(&PATTERNS)?;
    }
    let needs_export = |entry: Op| !functions::is_public(entry) || needs_wrapper(entry, lowering);
    if lowering.entry_op().is_some_and(needs_export) {
        lowering.internal(&EXPORT)?;
    }
    if lowering.job.target == Target::Wasm32 {
        lowering.internal(&narrow::INDEX)?;
    }
    Ok(())
}

pub fn patterns(root: Op) -> Option<Op> {
    root.children()
        .into_iter()
        .find(|op| op.name() == "builtin.module" && op.symbol().as_deref() == Some("patterns"))
}

fn apply_patterns(lowering: &mut Lowering) -> Result<(), Status> {
    let Some(patterns) = patterns(lowering.root()) else { return Ok(()) };
    let report = &mut *lowering.report;
    let is_native = |op: &Op| {
        op.name().contains(".apply_native_") || op.name() == "pdl.rewrite" && op.text("name").is_some()
    };
    if let Some(native) = patterns.descendants().into_iter().find(is_native) {
        let why = Diagnostic::error(format!("{} calls C++ that the playground does not have", native.name()));
        return Err(report.fail(Status::CompileError, why.at(report.position(native.place()))));
    }
    let at = report.position(patterns.place());
    if !lowering.module.apply_patterns(patterns) {
        let help = "A pattern probably matches what it, or another one, has just created.".to_owned();
        let why = Diagnostic::error("the patterns never stop rewriting").at(at).with_help(help);
        return Err(report.fail(Status::CompileError, why));
    }
    if lowering.module.verify() {
        Ok(())
    } else {
        Err(report.relay_failure("the patterns made IR that is not valid"))
    }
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

fn export_entry(lowering: &mut Lowering) -> Result<(), Status> {
    if let Some(entry) = lowering.entry_op() {
        entry.remove_attribute("sym_visibility");
        if entry.name() == "llvm.func" {
            entry.set_attribute("linkage", lowering.report.mlir.attribute("#llvm.linkage<external>"));
        }
        if needs_wrapper(entry, lowering) {
            entry.set_attribute(C_INTERFACE, lowering.report.mlir.attribute("unit"));
        }
    }
    Ok(())
}

/// The nested module that holds the entry.
fn inner_module(lowering: &Lowering) -> Option<Op> {
    lowering.entry_op()?.parent().filter(|&module| module != lowering.root())
}

/// Says whether it had to.
pub fn hoist_if_nested(lowering: &mut Lowering) -> Result<bool, Status> {
    let is_nested = inner_module(lowering).is_some();
    if is_nested {
        lowering.internal(&HOISTING)?;
    }
    Ok(is_nested)
}

/// A call cannot leave its module, so nothing outside it is needed.
fn hoist_module(lowering: &mut Lowering) -> Result<(), Status> {
    let Some(inner) = inner_module(lowering) else { return Ok(()) };
    let outside = lowering.root().children();
    for op in inner.children() {
        op.move_before(outside[0]);
    }
    outside.into_iter().rev().for_each(Op::erase);
    Ok(())
}

/// Assembly can name a function that no op refers to, and a pass option cannot hold every name.
pub fn can_prune(census: &Census, lowering: &Lowering) -> bool {
    let is_plain = |name: &str| {
        !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || "_.$%-".contains(letter))
    };
    let has_assembly = census.count(&[Sign::Op("llvm.inline_asm")]) > 0
        || lowering.root().attribute("llvm.module_asm").is_some();
    !has_assembly && lowering.entry.as_ref().is_some_and(|entry| is_plain(&entry.name))
}

pub fn pruning(lowering: &Lowering) -> String {
    let entry = lowering.entry.as_ref().map_or("", |entry| &entry.name);
    format!("symbol-privatize{{exclude={entry}}},symbol-dce")
}
