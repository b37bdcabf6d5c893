//! Runs the user's own pipeline.

use mlirplay_model::diagnostic::{Diagnostic, Edit, Fix, FixedField};
use mlirplay_model::event::Status;
use mlirplay_model::pipeline::{self, Pass};
use mlirplay_model::target::Target;

use super::{Lowering, leftovers, narrow, planner, probes, resolve, sparsifier};
use crate::compiler::hints;

pub fn run(lowering: &mut Lowering, text: &str) -> Result<(), Status> {
    let fail = |lowering: &mut Lowering, why| lowering.report.fail(Status::CompileError, why);
    let written =
        pipeline::parse(text).map_err(|error| fail(lowering, Diagnostic::error(error.to_string())))?;
    let repair = hints::repair_pipeline(&written, &lowering.report.mlir.passes);
    if !repair.faults.is_empty() {
        let fix = repair.passes.map(|mut passes| {
            let finishing = lowering
                .try_out(|lowering| run_passes(lowering, &passes))
                .and_then(|_| lowering.try_out(planner::finish));
            passes.extend(finishing.into_iter().flatten());
            replacement("Update the pipeline", text, &passes)
        });
        return Err(say_all(repair.faults, fix, lowering));
    }
    run_passes(lowering, &written)?;
    if lowering.job.bare_pointers && !lowering.is_bare {
        let help = "Give convert-func-to-llvm the option use-bare-ptr-memref-call-conv.".to_owned();
        lowering.report.say(Diagnostic::warning("this pipeline does not use bare pointers").with_help(help));
    }
    // The checks are ops that the user's pipeline could not know of.
    if lowering.job.finish || lowering.has_checks {
        return planner::finish(lowering);
    }
    let census = planner::take_census(lowering);
    if leftovers::find(&census).is_empty() {
        return Ok(());
    }
    let faults = leftovers::explain(&census, lowering)?;
    let finishing = lowering.try_out(planner::finish).filter(|passes| !passes.is_empty());
    let fix =
        finishing.map(|finishing| replacement("Finish the pipeline", text, &[written, finishing].concat()));
    Err(say_all(faults, fix, lowering))
}

fn run_passes(lowering: &mut Lowering, written: &[Pass]) -> Result<(), Status> {
    let passes = resolve::resolve(written, lowering.report)?;
    if lowering.job.target == Target::Wasm32 {
        narrow::announce(&passes, lowering.report);
    }
    for pass in &passes {
        if lowering.job.checked && !lowering.has_checks && probes::ends_accesses(pass) {
            probes::add_checks(lowering)?;
        }
        if sparsifier::has_hidden_options(pass) {
            sparsifier::run(pass, lowering)?;
        } else {
            lowering.pass(pass, "")?;
        }
    }
    Ok(())
}

/// The fix mends them all, and goes with the first.
fn say_all(faults: Vec<Diagnostic>, mut fix: Option<Fix>, lowering: &mut Lowering) -> Status {
    faults.into_iter().for_each(|fault| lowering.report.say(fault.with_fix(fix.take())));
    Status::CompileError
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
