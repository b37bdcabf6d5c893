//! Applies the automatic schedule to the outlined contractions, or the one that the source has in its place.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::SCHEDULING_STEP;
use mlirplay_api::pipeline::Pass;

use crate::failure::Failure;
use crate::ir::{Module, Op, SOURCE_FILE};
use crate::passes::expand::script;
use crate::passes::{Action, InternalPass, Lowering, Predicate, transform_schedule};

pub static PASS: InternalPass = InternalPass {
    name: SCHEDULING_STEP,
    reason: "A transform schedule tiles each contraction for the caches and the registers, packs it and vectorizes it.",
    predicate: Predicate::ops(&["func.func"]).only_if(|it| it.automatic_schedule.is_some()),
    stand_in: None,
    action: Action::Module(apply),
};

fn apply(lowering: &mut Lowering) -> Result<(), Failure> {
    let Some(automatic) = lowering.automatic_schedule.take() else { return Ok(()) };
    match lowering.report.source.contraction_schedule_alone() {
        Some(own) => apply_own(&own, lowering)?,
        None => apply_automatic(&automatic, lowering),
    }
    // The ops were checked as a whole before they moved.
    let kernels = lowering.root().children().into_iter().filter(|it| it.is_checked());
    kernels.flat_map(Op::descendants).filter(|op| !op.is_checked()).for_each(Op::mark_checked);
    Ok(())
}

/// If it fails, that is no fault of the program's, which still has a plain lowering.
fn apply_automatic(text: &str, lowering: &mut Lowering) {
    lowering.record.show_schedule(text, lowering.report);
    let untouched = lowering.module.duplicate();
    if let Err(failure) = script::apply(lowering, text) {
        lowering.module = untouched;
        let warning =
            Diagnostic::warning("the automatic schedule failed, so the contractions are plain loops");
        lowering.report.say(warning.with_help(failure.diagnostics.into_iter().next().map(|it| it.message)));
    }
}

/// The stock pass applies it, so that each of its ops is a stage.
fn apply_own(text: &str, lowering: &mut Lowering) -> Result<(), Failure> {
    let schedule =
        Module::parse(lowering.report.mlir.context, text, SOURCE_FILE).expect("it was read with the source");
    lowering.module.append_copy(schedule.root());
    let pass = Pass { name: transform_schedule::PASS_NAME.to_owned(), options: String::new(), nesting: None };
    lowering.run_stock(&pass, "The source has a schedule for its contractions.").map_err(|mut failure| {
        let help = "Without this schedule, the Lowering tab offers one that fits the program as it is now.";
        if let Some(first) = failure.diagnostics.first_mut() {
            first.help = Some(first.help.take().map_or(help.to_owned(), |note| format!("{note}\n{help}")));
        }
        failure
    })?;
    let name = schedule.root().symbol();
    let applied = lowering.root().children().into_iter().filter(|op| op.symbol() == name);
    applied.for_each(|op| lowering.module.erase(op));
    Ok(())
}

/// Once the lowering has ended.
pub fn warn_if_unused(lowering: &Lowering) {
    let (source, planned) = (&lowering.report.source, &lowering.record.planned);
    if let Some(schedule) =
        source.contraction_schedule().filter(|_| planned.iter().all(|pass| pass.name != PASS.name))
    {
        let help = match lowering.job.options.own_pipeline() {
            Some(_) => "A pipeline applies it with the steps outline-contractions and schedule-contractions.",
            None => {
                "It is for contractions of at least 65,536 multiply-adds, or of dynamic size, and the entry reaches none."
            }
        };
        let warning =
            Diagnostic::warning("this schedule is not applied").at(source.position_at(schedule.start));
        lowering.report.say(warning.with_help(help.to_owned()));
    }
}
