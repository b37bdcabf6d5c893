//! The views of the module after lowering.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::{Listing, LlvmIr};
use mlirplay_api::view::View;
use mlirplay_protocol::compile::{CompileNote, Routes};
use mlirplay_values::prototype::Symbol;
use mlirplay_values::signature::{Function, Signature};

use super::generator::Generator;
use super::{kernel, routes};
use crate::entry::functions;
use crate::llvm::{self, Backend, Module};
use crate::passes::Lowered;

/// A function with one of these must be entered in SME's streaming mode, or with its ZA turned on.
const SHARED_STATE: [&str; 5] =
    ["arm_streaming", "arm_in_za", "arm_out_za", "arm_inout_za", "arm_preserves_za"];

impl Generator<'_> {
    pub(super) fn wants_code(&self) -> bool {
        self.job.wants(View::LlvmIr) || self.job.wants(View::Assembly)
    }

    /// The error is LLVM's.
    pub(super) fn show_code(&self, module: &Module, backend: &Backend) -> Result<(), String> {
        let Self { job, report, .. } = *self;
        report.activity("optimising LLVM IR");
        let optimized = module.clone();
        backend.optimize(&optimized)?;
        if job.wants(View::LlvmIr) {
            let listing = with_notice(llvm::ir_listing(&optimized), ";", backend);
            report.note(CompileNote::LlvmIr(LlvmIr {
                optimized: listing,
                unoptimized: llvm::ir_listing(module),
            }));
        }
        if job.wants(View::Assembly) {
            report.activity(format!("generating code for {}", job.target.label));
            let listing = llvm::assembly_listing(&backend.assembly(optimized)?);
            // At the start of a line, `#` is a comment to the assembler of every target.
            report.note(CompileNote::Assembly(with_notice(listing, "#", backend)));
        }
        Ok(())
    }

    /// `written` is the entry as the source has it.
    pub(super) fn show_call(
        &self,
        module: &Module,
        written: Function,
        signature: &Signature,
        lowered: &Lowered,
    ) {
        let Self { job, report, .. } = *self;
        if job.wants(View::Convention) {
            report.activity("finding where the arguments travel");
            let line = job.source.lines().nth(written.line.saturating_sub(1) as usize).unwrap_or_default();
            report.note(CompileNote::Routes(Box::new(Routes {
                written,
                is_llvm_func: line.contains("llvm.func"),
                signature: signature.clone(),
                has_wrapper: module.definition(&Symbol::Wrapper.name(&signature.bufferized.name)).is_some(),
                routes: routes::probe_all(module, signature, self.machines, job.options.opt_level),
            })));
        }
        let Some(recipe) = lowered.recipe.clone() else { return };
        let entry = functions::find(lowered.module.root(), &signature.bufferized.name);
        if let Some(attribute) =
            SHARED_STATE.into_iter().find(|name| entry.is_some_and(|it| it.attribute(name).is_some()))
        {
            let message =
                format!("no callers were written: plain C cannot call a function with `{attribute}`");
            return report.say(Diagnostic::note(message));
        }
        let libraries = self.environment.library_symbols.get(&job.target).map_or(&[][..], Vec::as_slice);
        let kernel = kernel::describe(recipe, &lowered.module, module, signature, libraries, report.mlir);
        report.note(CompileNote::Kernel(kernel));
    }
}

/// Starts the listing with comments that say how it differs from what stock tools would give, if it does.
fn with_notice(listing: Listing, comment_marker: &str, backend: &Backend) -> Listing {
    let lines = backend.notice().into_iter().flat_map(str::lines);
    let comments: Vec<_> = lines.map(|line| format!("{comment_marker} {line}\n")).collect();
    Listing {
        text: comments.concat() + &listing.text,
        source_lines: [vec![0; comments.len()], listing.source_lines].concat(),
    }
}
