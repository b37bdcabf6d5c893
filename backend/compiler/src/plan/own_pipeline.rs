//! Runs the user's own pipeline, and offers a fix if it names unknown passes or leaves ops behind.

use melior::ir::TypeLike;
use mlirplay_api::diagnostic::{Diagnostic, Edit, Fix, FixedField};
use mlirplay_api::event::Status;
use mlirplay_api::pipeline::{self, Pass};

use super::{leftovers, planner, resolve, rules, scheduler, unsupported_ops};
use crate::failure::Failure;
use crate::hints;
use crate::ir::Op;
use crate::passes::expand::bf16;
use crate::passes::index32::{conversion_options, index_width, resize_casts, vector_conversion};
use crate::passes::prepare::{apply_pdl_patterns, export_entry};
use crate::passes::workarounds::{bare_results, safeguards, uneven_bitcasts};
use crate::passes::{self, InternalPass, Lowering, OpIndex, import};
use crate::report::Report;

/// These, and those of an import, run with every pipeline, at the one place where they are right and only if the
/// program and the target need them. Naming one changes nothing, which lets the pipeline of one target run on all.
static IMPLIED: [&InternalPass; 7] = [
    &apply_pdl_patterns::PASS,
    &export_entry::PASS,
    &index_width::PASS,
    &bare_results::PASS,
    &resize_casts::PASS,
    &uneven_bitcasts::PASS,
    &bf16::PASS,
];

pub fn run(text: &str, lowering: &mut Lowering) -> Result<(), Failure> {
    let written = pipeline::parse(text)
        .map_err(|error| Failure::compile_error(Diagnostic::error(error.to_string())))?;
    let internal: Vec<&str> = passes::all().map(|pass| pass.name).collect();
    let repair = hints::repair_pipeline(&written, &lowering.report.mlir.passes, &internal);
    if !repair.faults.is_empty() {
        let fix = repair.passes.map(|mut passes| {
            if lowering.try_out(|lowering| run_passes(&passes, lowering).map(drop)).is_some() {
                passes.extend(try_finishing(lowering).into_iter().flatten());
            }
            replacement("Update the pipeline", text, &passes)
        });
        return Err(with_fix(Failure { status: Status::CompileError, diagnostics: repair.faults }, fix));
    }
    let has_added_checks = run_passes(&written, lowering)?;
    // The checks are ops that the user's pipeline could not know of.
    let finishes = lowering.job.options.finish || has_added_checks;
    if finishes {
        planner::lower_the_rest(lowering)?;
    } else {
        planner::repeat_last_conversions(lowering)?;
    }
    if lowering.job.options.bare_pointers && !lowering.is_bare {
        let help = "Give convert-func-to-llvm the option use-bare-ptr-memref-call-conv.".to_owned();
        lowering.report.say(Diagnostic::warning("this pipeline does not use bare pointers").with_help(help));
    }
    if finishes { Ok(()) } else { refuse_leftovers(text, written, lowering) }
}

/// Returns whether checks had to be added among them.
fn run_passes(written: &[Pass], lowering: &mut Lowering) -> Result<bool, Failure> {
    let passes = resolve::resolve(written, lowering.report)?;
    warn_of_late_patterns(&passes, lowering.report);
    conversion_options::announce(&passes, lowering);
    let mut has_added_checks = false;
    for pass in passes.iter().filter(|pass| !is_implied(pass)) {
        match passes::find(&pass.name) {
            Some(internal) => run_internal(internal, lowering)?,
            None => has_added_checks |= scheduler::run_stock(pass, "", lowering)?,
        }
    }
    Ok(has_added_checks)
}

fn is_implied(pass: &Pass) -> bool {
    IMPLIED.iter().chain(import::ALL).any(|implied| implied.name == pass.name)
}

fn is_safeguards(pass: &Pass) -> bool {
    pass.name == safeguards::PASS.name
}

/// The patterns are the only implied pass whose place could change what the program means.
fn warn_of_late_patterns(passes: &[Pass], report: &Report) {
    let mut rest = passes.iter().skip_while(|pass| is_implied(pass) || is_safeguards(pass));
    if let Some(late) = rest.find(|pass| pass.name == apply_pdl_patterns::PASS.name) {
        report.say(Diagnostic::warning(format!(
            "{} runs once, before the first pass, wherever it is named",
            late.name
        )));
    }
}

/// The planner runs an internal pass only on IR that it is made for. Here that has to be checked, before and after.
fn run_internal(pass: &InternalPass, lowering: &mut Lowering) -> Result<(), Failure> {
    if is_safeguards(&pass.as_written()) {
        return pass.apply(lowering);
    }
    pass.run_as(lowering, |lowering| {
        if let Some(op) = unbufferized_input(pass, lowering) {
            let message = format!("the step {} cannot rewrite a {} on tensors", pass.name, op.name());
            let help = "Name it after one-shot-bufferize.".to_owned();
            return Err(Failure::compile_error(lowering.report.error_at(op, message).with_help(help)));
        }
        pass.apply(lowering)?;
        lowering
            .report
            .require(lowering.module.verify(), &format!("the step {} cannot run at this place", pass.name))
    })
}

/// An op on tensors that `pass` would rewrite, if the planner runs that pass only after bufferization.
fn unbufferized_input<'m>(pass: &InternalPass, lowering: &'m Lowering) -> Option<Op<'m>> {
    rules::after_bufferization(lowering.job.target).iter().find(|rule| rule.runs(pass))?;
    let has_tensor = |op: &Op| op.operands().chain(op.results()).any(|value| value.ty().is_tensor());
    pass.predicate.find(lowering).into_iter().find(has_tensor)
}

fn refuse_leftovers(text: &str, written: Vec<Pass>, lowering: &mut Lowering) -> Result<(), Failure> {
    let index = OpIndex::new(lowering);
    if leftovers::find(&index).is_empty() {
        return Ok(());
    }
    let mut failure = unsupported_ops::check_source(&index)
        .err()
        .unwrap_or_else(|| Failure { status: Status::CompileError, diagnostics: leftovers::explain(&index) });
    // Finishing gets past even an unsupported op, if that is in a function which the entry never calls.
    let finishing = try_finishing(lowering);
    failure.diagnostics.iter_mut().for_each(|fault| fault.finishable = finishing.is_some());
    let fix =
        finishing.map(|finishing| replacement("Finish the pipeline", text, &[written, finishing].concat()));
    Err(with_fix(failure, fix))
}

/// What to add to the pipeline so that it lowers everything, if the planner can. It is the same for every target,
/// and has only stock passes where those are enough.
fn try_finishing(lowering: &mut Lowering) -> Option<Vec<Pass>> {
    let tried = lowering.try_out(planner::lower_the_rest).filter(|_| lowering.module.verify())?;
    let named = tried.planned.iter().filter(|pass| !is_implied(pass));
    let mut passes: Vec<Pass> = named.map(vector_conversion::for_any_target).collect();
    if !tried.has_withheld
        && passes.iter().all(|pass| is_safeguards(pass) || passes::find(&pass.name).is_none())
    {
        passes.retain(|pass| !is_safeguards(pass));
    }
    Some(passes)
}

/// The fix mends all the diagnostics, and goes with the first.
fn with_fix(mut failure: Failure, fix: Option<Fix>) -> Failure {
    if let Some(first) = failure.diagnostics.first_mut() {
        first.fix = fix.map(Box::new);
    }
    failure
}

fn replacement(title: &str, old: &str, passes: &[Pass]) -> Fix {
    let flag = |pass: &Pass| match (&pass.nesting, pass.options.as_str()) {
        (Some(nesting), _) if !nesting.is_empty() => None,
        (_, "") => Some(format!("--{}", pass.name)),
        (_, options) => Some(format!("--{}={}", pass.name, shlex::try_quote(options).ok()?)),
    };
    let flags =
        passes.iter().map(flag).collect::<Option<Vec<String>>>().filter(|_| !old.contains("builtin.module"));
    let lines = || passes.iter().map(|pass| format!("\n  {pass}"));
    let text = flags.map_or_else(|| pipeline::spell(lines()), |flags| flags.join(" \\\n"));
    Fix {
        title: title.to_owned(),
        field: FixedField::Pipeline,
        edits: vec![Edit { start: 0, end: old.len(), text }],
    }
}
