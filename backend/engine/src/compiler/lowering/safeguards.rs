//! Turns on `cpp/safeguards.cpp`. The planner always does, and the user's own pipeline only by naming the step.

use mlirplay_model::compile::CompileJob;
use mlirplay_model::pipeline;

use super::{Internal, Lowering, own_pipeline};

/// It changes no IR, so it has no stage.
pub static STEP: Internal = Internal {
    name: "enable-safeguards",
    reason: "From here on, passes leave out the few folders and rewrites of MLIR 22 that can change a result. As the \
             first step of a pipeline, it covers the parser too.",
    stand_in: None,
    run: |lowering| {
        enable(lowering);
        Ok(())
    },
};

pub fn cover_parser(job: &CompileJob) -> bool {
    own_pipeline(job).is_none_or(|text| {
        pipeline::parse(text).is_ok_and(|passes| passes.first().is_some_and(|first| first.name == STEP.name))
    })
}

pub fn enable(lowering: &mut Lowering) {
    if !std::mem::replace(&mut lowering.has_safeguards, true) {
        lowering.report.mlir.set_safeguards(true, lowering.job.target);
        lowering.record.plan(STEP.as_pass(), lowering.report);
    }
}
