//! Runs the user's own pipeline.

use mlirplay_model::diagnostic::{Diagnostic, Edit, Fix, FixedField};
use mlirplay_model::event::Status;
use mlirplay_model::pipeline::{self, Pass};
use mlirplay_model::target::Target;

use super::{
    Lowering, deallocation, leftovers, named, narrow, planner, probes, reach, resolve, safeguards, sparsifier,
};
use crate::compiler::hints;

pub fn run(lowering: &mut Lowering, text: &str) -> Result<(), Status> {
    let fail = |lowering: &mut Lowering, why| lowering.report.fail(Status::CompileError, why);
    let written =
        pipeline::parse(text).map_err(|error| fail(lowering, Diagnostic::error(error.to_string())))?;
    let steps: Vec<&str> = named::all().map(|step| step.name).collect();
    let repair = hints::repair_pipeline(&written, &lowering.report.mlir.passes, &steps);
    if !repair.faults.is_empty() {
        let fix = repair.passes.map(|mut passes| {
            if lowering.try_out(|lowering| run_passes(lowering, &passes).map(drop)).is_some() {
                passes.extend(try_finishing(lowering).into_iter().flatten());
            }
            replacement("Update the pipeline", text, &passes)
        });
        say_all(repair.faults, fix, lowering);
        return Err(Status::CompileError);
    }
    let has_added_checks = run_passes(lowering, &written)?;
    // The checks are ops that the user's pipeline could not know of.
    let finishes = lowering.job.finish || has_added_checks;
    if finishes {
        planner::finish(lowering)?;
    } else {
        planner::repeat_last_conversions(lowering)?;
    }
    if lowering.job.bare_pointers && !lowering.is_bare {
        let help = "Give convert-func-to-llvm the option use-bare-ptr-memref-call-conv.".to_owned();
        lowering.report.say(Diagnostic::warning("this pipeline does not use bare pointers").with_help(help));
    }
    if finishes { Ok(()) } else { refuse_leftovers(text, written, lowering) }
}

/// Returns whether it had to add the checks of a checked run.
fn run_passes(lowering: &mut Lowering, written: &[Pass]) -> Result<bool, Status> {
    let passes = resolve::resolve(written, lowering.report)?;
    named::warn_of_late_patterns(&passes, lowering);
    if lowering.job.target == Target::Wasm32 {
        narrow::announce(&passes, lowering.report);
    }
    let mut has_added_checks = false;
    for pass in &passes {
        if probes::are_due_before(pass, lowering) {
            probes::add_checks(lowering)?;
            has_added_checks = true;
        }
        deallocation::track(pass, lowering);
        if let Some(step) = named::find(pass) {
            named::run(step, lowering)?;
        } else if sparsifier::has_hidden_options(pass) {
            sparsifier::run(pass, lowering)?;
        } else {
            lowering.pass(pass, "")?;
        }
    }
    Ok(has_added_checks)
}

fn refuse_leftovers(text: &str, written: Vec<Pass>, lowering: &mut Lowering) -> Result<(), Status> {
    let census = planner::take_census(lowering);
    if leftovers::find(&census).is_empty() {
        return Ok(());
    }
    // Finishing gets past even a foreign op, if that is in a function which the entry never calls.
    let (status, mut faults) = match reach::foreign_op(&census, lowering.report) {
        Some((status, why)) => (status, vec![why]),
        None => (Status::CompileError, leftovers::explain(&census, lowering)),
    };
    let finishing = try_finishing(lowering);
    faults.iter_mut().for_each(|fault| fault.finishable = finishing.is_some());
    let fix =
        finishing.map(|finishing| replacement("Finish the pipeline", text, &[written, finishing].concat()));
    say_all(faults, fix, lowering);
    Err(status)
}

/// What to add to the pipeline so that it lowers everything, if the planner can. It is the same for every target,
/// and has only stock passes where those are enough.
fn try_finishing(lowering: &mut Lowering) -> Option<Vec<Pass>> {
    let tried = lowering.try_out(planner::finish).filter(|_| lowering.module.verify())?;
    let mut passes: Vec<Pass> =
        tried.planned.iter().filter(|pass| !named::is_implied(pass)).map(narrow::for_any_target).collect();
    let is_safeguard = |pass: &Pass| pass.name == safeguards::STEP.name;
    if !tried.has_withheld && passes.iter().all(|pass| is_safeguard(pass) || named::find(pass).is_none()) {
        passes.retain(|pass| !is_safeguard(pass));
    }
    Some(passes)
}

/// The fix mends them all, and goes with the first.
fn say_all(faults: Vec<Diagnostic>, mut fix: Option<Fix>, lowering: &mut Lowering) {
    faults.into_iter().for_each(|fault| lowering.report.say(fault.with_fix(fix.take())));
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
