//! The automatic pipeline, which also finishes what the user's own has left.

use mlirplay_api::diagnostic::Diagnostic;

use super::{leftovers, rules, scheduler, unsupported_ops};
use crate::failure::Failure;
use crate::passes::workarounds::safeguards;
use crate::passes::{Lowering, OpIndex, Predicate};

/// Lowers whatever is in the module, or says why that cannot be done.
pub fn lower_the_rest(lowering: &mut Lowering) -> Result<(), Failure> {
    safeguards::enable(lowering);
    warn_of_unapplied_schedule(lowering);
    scheduler::apply(&rules::input(), lowering)?;
    unsupported_ops::check_source(&OpIndex::new(lowering))?;
    // If the user's pipeline has bufferized, it has also decided what is freed.
    lowering.own_allocations = None;
    scheduler::apply(&rules::lowering(lowering.job.target), lowering)?;
    leftovers::refuse_unlowerable(&OpIndex::new(lowering))
}

/// A pipeline that was planned for one target can be a conversion short on another. This makes up for that.
pub fn repeat_last_conversions(lowering: &mut Lowering) -> Result<(), Failure> {
    let has_converted = lowering.record.planned.iter().any(|pass| pass.name == "convert-to-llvm");
    if lowering.has_safeguards && has_converted {
        scheduler::apply(&rules::last_conversions(), lowering)?;
    }
    Ok(())
}

fn warn_of_unapplied_schedule(lowering: &Lowering) {
    let index = OpIndex::new(lowering);
    let schedule = Predicate::dialects(&["transform"]).first_in(&index);
    if let Some(unapplied) = schedule.filter(|_| rules::MAIN_SCHEDULE.first_in(&index).is_none()) {
        let help = "The schedule that runs is `transform.named_sequence @__transform_main`.".to_owned();
        let at = lowering.report.position(unapplied.location());
        lowering.report.say(Diagnostic::warning("this schedule is not applied").at(at).with_help(help));
    }
}
