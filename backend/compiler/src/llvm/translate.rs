//! From the LLVM dialect to LLVM IR.

use melior::ir::Location;
use melior::ir::attribute::StringAttribute;

use super::ir::Module;
use super::machine::Machine;
use crate::failure::Failure;
use crate::ir::{self, SOURCE_FILE, SourceLocation};
use crate::report::Report;

/// `with_lines` gives each instruction the place in the source that it came from, which costs time.
pub fn translate(
    lowered: &mut ir::Module,
    machine: &Machine,
    with_lines: bool,
    report: &Report,
) -> Result<Module, Failure> {
    report.activity("translating to LLVM IR");
    let (context, root) = (report.mlir.context, lowered.root());
    // Translation already folds sizes and chooses alignments.
    root.set_attribute("llvm.data_layout", StringAttribute::new(context, &machine.data_layout()).into());
    root.set_attribute("llvm.target_triple", StringAttribute::new(context, machine.target.triple).into());
    root.remove_attribute("dlti.dl_spec");
    // Clang marks declarations so, but here they are in another library.
    root.children().into_iter().for_each(|global| global.remove_attribute("dso_local"));
    if with_lines {
        for op in root.descendants() {
            if op.name().starts_with("llvm.intr.dbg.") {
                lowered.erase(op);
                continue;
            }
            // `checks.rs` leaves alone what has no line.
            let SourceLocation { line, byte } =
                op.location().filter(|_| !op.is_checked()).unwrap_or(SourceLocation { line: 0, byte: 0 });
            op.set_location(Location::new(context, SOURCE_FILE, line as usize, byte as usize));
        }
        let scopes = "ensure-debug-info-scope-on-llvm-func{emission-kind=DebugDirectivesOnly}";
        report.require(report.mlir.passes.run(scopes, lowered, false), "tracing lines failed")?;
    }
    // SAFETY: a machine's context is never disposed of.
    let translated = unsafe { lowered.translate(machine.context) };
    if translated.is_null() {
        return Err(report.failure("the translation to LLVM IR failed"));
    }
    // It warns of every argument attribute that it does not know, such as bufferization's.
    report.mlir.take_messages();
    let module = Module(translated);
    module.keep_names(true);
    Ok(module)
}
