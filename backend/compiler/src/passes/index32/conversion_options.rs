//! Gives the stock conversions to LLVM the options that make them use a 32-bit `index`.

use melior::ir::TypeLike;
use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::pipeline::Pass;

use super::index_width::is_32_bit;
use crate::failure::Failure;
use crate::passes::{Lowering, Predicate, Substitute};

/// The passes that do not read the module's data layout unless told, and how to tell them.
const OPTIONS: [(&str, &str, &str); 5] = [
    ("convert-to-llvm", "dynamic", "true"),
    ("convert-arith-to-llvm", "index-bitwidth", "32"),
    ("convert-cf-to-llvm", "index-bitwidth", "32"),
    ("convert-index-to-llvm", "index-bitwidth", "32"),
    ("convert-ub-to-llvm", "index-bitwidth", "32"),
];

pub const SUBSTITUTE: Substitute = Substitute {
    replaces: |pass, lowering| is_32_bit(lowering) && OPTIONS.iter().any(|(name, ..)| *name == pass.name),
    run,
};

const UNRANKED_RESULTS: Predicate = Predicate::ops(&["func.return"])
    .that(|exit| exit.operands().any(|result| result.ty().is_unranked_mem_ref()));

/// The pass is listed as it was written, so that the pipeline runs on the other targets too.
fn run(pass: &Pass, reason: &str, lowering: &mut Lowering) -> Result<(), Failure> {
    lowering.list(pass.clone());
    if pass.name == "convert-to-llvm" && !UNRANKED_RESULTS.find(lowering).is_empty() {
        let functions =
            Pass { name: "convert-func-to-llvm".to_owned(), options: String::new(), nesting: None };
        let reason = "An unranked result's descriptor is copied, and only this pass knows that its pointers have 32 bits.";
        lowering.run_stock(&functions, reason)?;
    }
    lowering.run_stock(&adapt(pass), reason)
}

fn adapt(pass: &Pass) -> Pass {
    let mut adapted = pass.clone();
    if let Some((_, option, value)) =
        OPTIONS.iter().find(|(name, option, _)| *name == pass.name && pass.option(option).is_none())
    {
        adapted.set_option(option, Some(value));
    }
    adapted
}

/// Tells the user which of their passes will not run as written.
pub fn announce(passes: &[Pass], lowering: &Lowering) {
    let mut changed: Vec<String> = Vec::new();
    for adapted in passes.iter().filter(|&pass| adapt(pass) != *pass).map(|pass| adapt(pass).to_string()) {
        if !changed.contains(&adapted) {
            changed.push(adapted);
        }
    }
    if !changed.is_empty() && is_32_bit(lowering) {
        lowering.report.say(Diagnostic::note(format!(
            "for {}'s 32-bit index, the pipeline runs {}",
            lowering.job.target.label,
            changed.join(", ")
        )));
    }
}

#[test]
fn an_option_that_the_user_gave_stays() {
    let adapted = |text| adapt(&mlirplay_api::pipeline::parse(text).unwrap()[0]).to_string();
    assert_eq!(adapted("convert-cf-to-llvm"), "convert-cf-to-llvm{index-bitwidth=32}");
    assert_eq!(adapted("convert-cf-to-llvm{index-bitwidth=16}"), "convert-cf-to-llvm{index-bitwidth=16}");
}
