//! The views of the module after lowering. They show it whole, as a caller would link it.

use mlirplay_model::compile::{CompileJob, CompileNote};
use mlirplay_model::event::LlvmIr;
use mlirplay_model::request::View;

use super::llvm::{self, Machine, Module, Output};
use super::report::Report;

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
