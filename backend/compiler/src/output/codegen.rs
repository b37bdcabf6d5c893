//! From a lowered module to its views and its object.

use std::collections::HashMap;

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::Timings;
use mlirplay_protocol::compile::CompileJob;
use mlirplay_protocol::kernel::sets_vector_length;
use mlirplay_values::signature::Function;

use super::caller::Linker;
use super::compiled::{Compiled, External};
use super::emulation;
use super::generator::Generator;
use super::signature::signature;
use crate::failure::Failure;
use crate::ir::Op;
use crate::llvm::{self, Backend};
use crate::passes::Lowered;
use crate::report::Report;

impl Generator<'_> {
    /// `written` is the entry as the source has it, or why there is none. `functions` are all that it defines.
    pub fn generate(
        &self,
        mut lowered: Lowered,
        written: Result<Function, Failure>,
        functions: &[Function],
    ) -> Result<Compiled, Failure> {
        let Self { job, report, .. } = *self;
        let symbols = lowered.module.root().children().into_iter();
        let declared: HashMap<_, _> = symbols.filter_map(|op| Some((op.symbol()?, op.location()))).collect();
        let mut opt_level = job.options.opt_level;
        if opt_level > 0
            && let Some((name, &at)) =
                declared.iter().filter(|(name, _)| sets_vector_length(name)).min_by_key(|it| it.0)
        {
            let message = format!(
                "LLVM takes the vector length for a constant, so a program with @{name} is not optimised"
            );
            report.say(Diagnostic::note(message).at(report.position(at)));
            opt_level = 0;
        }
        let machine = self.machines.get(job.target, opt_level);
        let with_lines = self.wants_code() || job.with_checks || declared.contains_key("abort");
        let module = llvm::translate(&mut lowered.module, machine, with_lines, report)?;
        let backend = Backend::new(machine, &module, self.environment.disabled_workaround.as_deref());
        let explain = |said: String| llvm_failed(&said, lowered.module.root(), job, report);
        if self.wants_code() {
            self.show_code(&module, &backend).map_err(explain)?;
        }

        let written = written?;
        let emulator_version = self.environment.emulator_versions.get(&job.target).copied().flatten();
        let check_emulation =
            || emulation::check(lowered.module.root(), job.target, emulator_version, report);
        let (module, signature, bound, mut externals) = if let Some(caller) = job.linked_caller() {
            check_emulation()?;
            llvm::add_checks(&module, job.with_checks, &report.source);
            let linker =
                Linker { generator: self, machine, caller, lowered: &lowered, functions, entry: &written };
            let linked = linker.link(module, &backend, &explain)?;
            (linked.module, linked.signature, linked.bound, linked.externals)
        } else {
            let bufferized = lowered.entry.clone().unwrap_or_else(|| written.clone());
            let compiled = module.definition(&bufferized.name);
            let signature = signature(&written, bufferized, compiled, &lowered, job.target)?;
            self.show_call(&module, written, &signature, &lowered);
            check_emulation()?;
            if job.caller.is_none() {
                report.activity("optimising LLVM IR");
                llvm::make_runnable(&module, &signature, job.with_checks, &report.source);
                backend.optimize(&module).map_err(explain)?;
            }
            (module, signature, Vec::new(), Vec::new())
        };
        let locate = |name: String| {
            let position = report.position(*declared.get(name.as_str())?);
            Some(External { name, position, is_callers: false })
        };
        externals.extend(module.externals().into_iter().filter_map(locate));

        report.activity(format!("generating code for {}", job.target.label));
        let is_for_views = job.caller.is_some() && job.linked_caller().is_none();
        let object = if is_for_views { Vec::new() } else { backend.object(module).map_err(explain)? };
        let Lowered { pipeline, operations, .. } = lowered;
        Ok(Compiled {
            object,
            externals,
            signature,
            pipeline,
            timings: Timings::default(),
            operations,
            bound,
        })
    }
}

/// Inline assembly is the one thing that LLVM refuses after MLIR has accepted it.
fn llvm_failed(said: &str, root: Op, job: &CompileJob, report: &Report) -> Failure {
    let blocks: Vec<Op> =
        root.descendants().into_iter().filter(|op| op.name() == "llvm.inline_asm").collect();
    let is_quoted = |block: &&Op| {
        block.text("asm_string").is_some_and(|text| {
            text.lines().filter_map(|line| line.split_whitespace().next()).all(|word| said.contains(word))
        })
    };
    let culprit = blocks.iter().find(is_quoted).or(blocks.first());
    if culprit.is_none() && job.caller.is_some() {
        let why = format!("LLVM cannot compile the caller for {}: {}", job.target.label, said.trim_end());
        return Failure::compile_error(Diagnostic::error(why).in_caller(None));
    }
    let help = culprit
        .map(|_| format!("Inline assembly is for one processor, and this run is for {}.", job.target.label));
    let why =
        Diagnostic::error(format!("LLVM cannot compile this for {}: {}", job.target.label, said.trim_end()));
    Failure::compile_error(
        why.at(report.position(culprit.and_then(|block| block.location()))).with_help(help),
    )
}
