//! Decides which passes take a module to the LLVM dialect, and runs them.
//!
//! Without a pipeline of the user's, the `planner` applies the table in `rules`, which looks only at the ops and types
//! in the module. With one, `own_pipeline` runs what it names. Either way every pass goes through the `scheduler`, one
//! at a time, so each is a stage that can be shown, and a failure has a name. A few rules apply to both kinds of
//! pipeline: at the start, at the end, and around certain stock passes.

mod bare_pointers;
mod leftovers;
mod own_pipeline;
mod planner;
mod resolve;
mod rule;
mod rules;
mod scheduler;
#[cfg(test)]
mod tests;
mod unsupported_ops;

use crate::failure::Failure;
use crate::passes::import::convert;
use crate::passes::workarounds::safeguards;
use crate::passes::{Lowered, Lowering, tuning};

pub fn lower(mut lowering: Lowering) -> Result<Lowered, Failure> {
    let outcome = run_phases(&mut lowering);
    let lowered = lowering.end();
    outcome.map(|()| lowered)
}

fn run_phases(lowering: &mut Lowering) -> Result<(), Failure> {
    if safeguards::cover_parser(lowering.job, lowering.disabled_workaround()) {
        safeguards::enable(lowering);
    }
    scheduler::apply(&rules::at_start(), lowering)?;
    convert::refuse_leftovers(lowering)?;
    tuning::count::settle(lowering, false);
    match lowering.job.options.own_pipeline() {
        Some(text) => own_pipeline::run(text, lowering)?,
        None => planner::lower_the_rest(lowering)?,
    }
    tuning::apply::warn_if_unused(lowering);
    scheduler::apply(&rules::hoisting(), lowering)?;
    unsupported_ops::check_lowered(lowering)?;
    scheduler::apply(&rules::at_end(), lowering)?;
    lowering.report.require(lowering.module.verify(), "the lowered module is not valid")
}
