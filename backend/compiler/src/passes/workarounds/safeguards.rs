//! Turns on `cpp/safeguards.cpp`, which holds back the folders and rewrites that change a result, inside the parser and
//! inside stock passes. The planner always does that, and the user's own pipeline only by naming this pass.
//!
//! Upstream: <https://github.com/llvm/llvm-project/pull/212781> and
//! <https://github.com/llvm/llvm-project/pull/212751> for the folders of `complex`,
//! <https://github.com/llvm/llvm-project/issues/150302> for one like that of `tosa.cast`,
//! <https://github.com/llvm/llvm-project/pull/181613> for the affine sum, and
//! <https://github.com/llvm/llvm-project/issues/218091> for the sparsifier. No report is known of the others.

use mlirplay_api::pipeline;
use mlirplay_protocol::compile::CompileJob;

use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "enable-safeguards",
    reason: "From here on, passes leave out the few folders and rewrites of MLIR 22 that can change a result. As the \
             first step of a pipeline, it covers the parser too.",
    predicate: Predicate::ops(&["builtin.module"]),
    stand_in: None,
    action: Action::Module(|lowering| {
        enable(lowering);
        Ok(())
    }),
};

/// Whether the safeguards are on from the start of the job.
pub fn cover_parser(job: &CompileJob, disabled_workaround: Option<&str>) -> bool {
    let starts_with_them =
        |text| pipeline::parse(text).is_ok_and(|it| it.first().is_some_and(|first| first.name == PASS.name));
    disabled_workaround != Some(PASS.name) && job.options.own_pipeline().is_none_or(starts_with_them)
}

/// It changes no IR, so it is listed in the pipeline and has no stage.
pub fn enable(lowering: &mut Lowering) {
    if lowering.disabled_workaround() != Some(PASS.name)
        && !std::mem::replace(&mut lowering.has_safeguards, true)
    {
        lowering.report.mlir.set_safeguards(true, lowering.job.target);
        lowering.list(PASS.as_written());
    }
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::lowered;

    #[test]
    fn a_stock_pass_keeps_an_unsound_fold_only_without_them() {
        let source = "func.func @f(%z: complex<f32>) -> complex<f32> {
              %grown = complex.exp %z : complex<f32>
              %r = complex.log %grown : complex<f32>
              return %r : complex<f32>
            }";
        let computes = |pipeline: String| {
            let lowered =
                lowered(source, |options| (options.pipeline, options.finish) = (Some(pipeline), true));
            lowered.unwrap().ir.contains("llvm.intr.exp")
        };
        assert!(!computes("canonicalize".to_owned()));
        assert!(computes(format!("{},canonicalize", PASS.name)));
    }
}
