//! A named pipeline runs as its single passes. The main pass of `sparsifier` gets some of that pipeline's options in
//! a way that stock MLIR cannot spell. Here that pass takes them as options of its own.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::pipeline::Pass;

use crate::failure::Failure;
use crate::passes::{Lowering, Substitute};
use crate::report::Report;

const MAIN_PASS: &str = "sparsification-and-bufferization";

/// With their defaults in the pipeline. In the single pass, all are off.
const HIDDEN_OPTIONS: [(&str, bool); 3] = [
    ("create-sparse-deallocs", true),
    ("enable-buffer-initialization", false),
    ("test-bufferization-analysis-only", false),
];

pub const SUBSTITUTE: Substitute = Substitute { replaces: |pass, _| has_hidden_options(pass), run };

/// Notes the hidden options of `sparsifier` on the main pass among its `steps`, for [`run`].
pub fn carry_options(sparsifier: &Pass, steps: &mut [Pass], report: &Report) {
    // There is no sparse runtime to call.
    if sparsifier.flag("enable-runtime-library") != Some(false) {
        report.say(Diagnostic::note("sparsifier runs here with enable-runtime-library=false"));
    }
    for step in steps.iter_mut().filter(|step| step.name == MAIN_PASS) {
        for (option, default) in HIDDEN_OPTIONS {
            step.set_option(option, sparsifier.flag(option).unwrap_or(default).then_some("true"));
        }
    }
}

fn has_hidden_options(pass: &Pass) -> bool {
    pass.name == MAIN_PASS && HIDDEN_OPTIONS.iter().any(|(option, _)| pass.option(option).is_some())
}

/// The pass with only the options that stock MLIR gives it.
pub fn without_hidden_options(pass: &Pass) -> Pass {
    let mut plain = pass.clone();
    if has_hidden_options(pass) {
        HIDDEN_OPTIONS.iter().for_each(|(option, _)| plain.set_option(option, None));
    }
    plain
}

fn run(pass: &Pass, _: &str, lowering: &mut Lowering) -> Result<(), Failure> {
    let [frees, initializes, only_analyses] =
        HIDDEN_OPTIONS.map(|(option, _)| pass.flag(option) == Some(true));
    let plain = without_hidden_options(pass);
    lowering.list(pass.clone());
    let reason = "Only the pipeline `sparsifier` can give this pass all of these options.";
    lowering.run_internal(&pass.to_string(), reason, Some(plain.to_string()), |lowering| {
        let succeeded = lowering.module.sparsify(&plain.options, frees, initializes, only_analyses);
        lowering.report.require(succeeded, &format!("the pass {MAIN_PASS} failed"))
    })
}
