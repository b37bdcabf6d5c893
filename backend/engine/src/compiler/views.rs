//! The views of the module after lowering. They show it whole, as a caller would link it.

use mlirplay_model::compile::{CompileJob, CompileNote};
use mlirplay_model::event::LlvmIr;
use mlirplay_model::request::View;
use mlirplay_model::signature::Signature;

use super::llvm::{self, Machine, Machines, Module, Output};
use super::lowering::Recipe;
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

/// `recipe` is there if callers are wanted.
pub fn show_call(
    module: &Module,
    signature: &Signature,
    recipe: Option<Recipe>,
    machines: &Machines,
    job: &CompileJob,
    report: &mut Report,
) {
    // SAFETY: the module outlives this function.
    let translated = unsafe { Translated::new(module.raw(), signature) };
    if job.wants(View::Convention) {
        report.activity("finding where the arguments travel");
        // SAFETY: the machines outlive this function.
        let convention = unsafe { translated.describe(&|target| machines.get(target, job.opt_level).raw()) };
        report.note(CompileNote::Convention(convention));
    }
    if let Some(Recipe { mlir, pipeline }) = recipe {
        report.note(CompileNote::Kernel(translated.kernel(mlir, pipeline)));
    }
}
