//! From a lowered module to its views and its object.

use std::collections::HashMap;

use mlirplay_model::compile::CompileJob;
use mlirplay_model::diagnostic::{Diagnostic, Position};
use mlirplay_model::event::{Status, Timings};
use mlirplay_model::pipeline;
use mlirplay_model::signature::{Function, Signature};

use super::llvm::{self, Checks, Machines};
use super::lowering::Lowered;
use super::mlir::Op;
use super::report::Report;
use super::{Compiled, boundary, views};

type Refusal = (Status, Diagnostic);

/// `written` is the entry as the source has it, or why there is none.
pub fn generate(
    mut lowered: Lowered,
    written: Result<Function, Refusal>,
    checks: Option<Checks>,
    job: &CompileJob,
    machines: &Machines,
    report: &mut Report,
) -> Result<Compiled, Status> {
    let root = lowered.module.root();

    let declared: HashMap<_, _> =
        root.children().into_iter().filter_map(|op| Some((op.symbol()?, op.place()))).collect();
    let machine = machines.get(job.target, job.opt_level);
    let with_lines = views::wants_code(job) || job.checked || declared.contains_key("abort");
    let module = llvm::translate(&mut lowered.module, machine, with_lines, report)?;
    if views::wants_code(job) {
        views::show_code(&module, machine, job, report)
            .map_err(|said| llvm_failed(&said, root, job, report))?;
    }

    let signed = written.and_then(|written| Ok((signature(&written, &lowered, &module, job)?, written)));
    let (signature, written) = signed.map_err(|(status, why)| report.fail(status, why))?;
    views::show_call(&module, &written, &signature, &mut lowered, machines, job, report);

    report.activity("optimising LLVM IR");
    llvm::make_runnable(&module, &signature, checks.as_ref(), &report.source);
    machine.optimize(&module).map_err(|said| llvm_failed(&said, root, job, report))?;
    let locate = |name: String| {
        let at = report.position(*declared.get(name.as_str())?);
        Some((name, at))
    };
    let externals = module.externals().into_iter().filter_map(locate).collect();

    report.activity(format!("generating code for {}", job.target.label()));

    let object = machine.object(module).map_err(|said| llvm_failed(&said, root, job, report))?;
    Ok(Compiled { object, externals, signature, pipeline: lowered.pipeline, timings: Timings::default() })
}

fn signature(
    written: &Function,
    lowered: &Lowered,
    module: &llvm::Module,
    job: &CompileJob,
) -> Result<Signature, Refusal> {
    let bufferized = lowered.entry.clone().unwrap_or_else(|| written.clone());
    let function = boundary::as_called(written, &bufferized);
    boundary::check(&function).and(boundary::check(&bufferized)).map_err(|why| (Status::Unsupported, why))?;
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
            (
                Status::CompileError,
                Diagnostic::error(message).at(Position { line: written.line.max(1), column: 1 }),
            )
        },
    )?;
    Ok(Signature { function, bufferized, abi })
}

/// Inline assembly is the one thing that LLVM refuses after MLIR has accepted it.
fn llvm_failed(said: &str, root: Op, job: &CompileJob, report: &mut Report) -> Status {
    let blocks: Vec<Op> =
        root.descendants().into_iter().filter(|op| op.name() == "llvm.inline_asm").collect();
    let is_quoted = |block: &&Op| {
        block.text("asm_string").is_some_and(|text| {
            text.lines().filter_map(|line| line.split_whitespace().next()).all(|word| said.contains(word))
        })
    };
    let culprit = blocks.iter().find(is_quoted).or(blocks.first());
    let help = culprit.map(|_| {
        format!("Inline assembly is for one processor, and this run is for {}.", job.target.label())
    });
    let why = Diagnostic::error(format!(
        "LLVM cannot compile this for {}: {}",
        job.target.label(),
        said.trim_end()
    ));
    report.fail(
        Status::CompileError,
        why.at(report.position(culprit.and_then(|block| block.place()))).with_help(help),
    )
}
