//! From a lowered module to its views and its object.

use std::collections::HashMap;

use mlirplay_api::diagnostic::{Diagnostic, Position};
use mlirplay_api::event::Timings;
use mlirplay_api::pipeline;
use mlirplay_protocol::compile::CompileJob;
use mlirplay_protocol::kernel::sets_vector_length;
use mlirplay_protocol::operations::OperationCount;
use mlirplay_values::signature::{Function, Signature};

use super::emulation;
use super::generator::Generator;
use crate::entry::boundary;
use crate::failure::Failure;
use crate::ir::Op;
use crate::llvm::{self, Backend};
use crate::passes::Lowered;
use crate::report::Report;

pub struct Compiled {
    /// Position-independent and relocatable. It exports the three symbols of `mlirplay_protocol::compile`.
    pub object: Vec<u8>,
    /// The symbols that it needs, and where the source declares them.
    pub externals: Vec<(String, Option<Position>)>,
    pub signature: Signature,
    pub pipeline: String,
    pub timings: Timings,
    pub operations: OperationCount,
}

impl Generator<'_> {
    /// `written` is the entry as the source has it, or why there is none.
    pub fn generate(
        &self,
        mut lowered: Lowered,
        written: Result<Function, Failure>,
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
        let signature = signature(&written, &lowered, &module, job)?;
        self.show_call(&module, written, &signature, &lowered);
        let emulator_version = self.environment.emulator_versions.get(&job.target).copied().flatten();
        emulation::check(lowered.module.root(), job.target, emulator_version, report)?;

        report.activity("optimising LLVM IR");
        llvm::make_runnable(&module, &signature, job.with_checks, &report.source);
        backend.optimize(&module).map_err(explain)?;
        let locate = |name: String| {
            let at = report.position(*declared.get(name.as_str())?);
            Some((name, at))
        };
        let externals = module.externals().into_iter().filter_map(locate).collect();

        report.activity(format!("generating code for {}", job.target.label));
        let object = backend.object(module).map_err(explain)?;
        let Lowered { pipeline, operations, .. } = lowered;
        Ok(Compiled { object, externals, signature, pipeline, timings: Timings::default(), operations })
    }
}

fn signature(
    written: &Function,
    lowered: &Lowered,
    module: &llvm::Module,
    job: &CompileJob,
) -> Result<Signature, Failure> {
    let bufferized = lowered.entry.clone().unwrap_or_else(|| written.clone());
    boundary::check(written, &bufferized).map_err(Failure::unsupported)?;
    let passes = pipeline::parse(&lowered.stock_pipeline).unwrap_or_default();
    let index_bits = passes
        .iter()
        .filter_map(|pass| pass.option("index-bitwidth")?.parse::<u64>().ok())
        .find(|&bits| bits >= 8);
    let abi = llvm::detect_abi(module, &bufferized, job.target, index_bits.map(|bits| bits / 8)).ok_or_else(
        || {
            let message = match module.function(&bufferized.name) {
                Some(_) => format!(
                    "the pipeline gave @{} parameters or results that its types do not explain",
                    written.name
                ),
                None => format!("the pipeline removed @{}", written.name),
            };
            Failure::compile_error(
                Diagnostic::error(message).at(Position { line: written.line.max(1), column: 1 }),
            )
        },
    )?;
    Ok(boundary::signature(written, bufferized, abi))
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
    let help = culprit
        .map(|_| format!("Inline assembly is for one processor, and this run is for {}.", job.target.label));
    let why =
        Diagnostic::error(format!("LLVM cannot compile this for {}: {}", job.target.label, said.trim_end()));
    Failure::compile_error(
        why.at(report.position(culprit.and_then(|block| block.location()))).with_help(help),
    )
}
