//! The views of the module after lowering. They show it whole, as a caller would link it.

use mlirplay_model::compile::{CompileJob, CompileNote};
use mlirplay_model::convention::Written;
use mlirplay_model::event::LlvmIr;
use mlirplay_model::request::View;
use mlirplay_model::signature::{Function, Signature};

use super::kernel;
use super::llvm::{self, Machine, Machines, Module, Output};
use super::lowering::Lowered;
use super::report::Report;
use crate::convention::Translated;

pub fn wants_code(job: &CompileJob) -> bool {
    job.wants(View::LlvmIr) || job.wants(View::Assembly)
}

/// The error is LLVM's.
pub fn show_code(
    module: &Module,
    machine: &Machine,
    job: &CompileJob,
    report: &mut Report,
) -> Result<(), String> {
    report.activity("optimising LLVM IR");

    let optimized = module.clone();
    machine.optimize(&optimized)?;
    if job.wants(View::LlvmIr) {
        let both = LlvmIr { optimized: llvm::ir_listing(&optimized), unoptimized: llvm::ir_listing(module) };
        report.note(CompileNote::LlvmIr(both));
    }
    if job.wants(View::Assembly) {
        report.activity(format!("generating code for {}", job.target.label()));
        let assembly = machine.emit(optimized, Output::Assembly)?;
        report.note(CompileNote::Assembly(llvm::assembly_listing(&String::from_utf8_lossy(&assembly))));
    }
    Ok(())
}

/// `written` is the entry as the source has it.
pub fn show_call(
    module: &Module,
    written: &Function,
    signature: &Signature,
    lowered: &mut Lowered,
    machines: &Machines,
    job: &CompileJob,
    report: &mut Report,
) {
    if job.wants(View::Convention) {
        report.activity("finding where the arguments travel");
        let line = job.source.lines().nth(written.line.saturating_sub(1) as usize).unwrap_or_default();
        let written = Written { function: written, is_llvm_func: line.contains("llvm.func") };
        // SAFETY: the module and the machines outlive this function.
        let convention = unsafe {
            let machine = |target| machines.get(target, job.opt_level).raw();
            Translated::new(module.raw(), signature).describe(written, &machine)
        };
        report.note(CompileNote::Convention(convention));
    }
    if let Some(recipe) = lowered.recipe.take() {
        let kernel = kernel::describe(recipe, &lowered.module, module, signature, report.mlir);
        report.note(CompileNote::Kernel(kernel));
    }
}
