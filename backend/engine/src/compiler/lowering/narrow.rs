//! wasm32, where `index` has 32 bits and several stock passes take it to have 64.

use mlirplay_model::diagnostic::Diagnostic;
use mlirplay_model::event::Status;
use mlirplay_model::pipeline::Pass;

use super::census::{Sign, Trait};
use super::{Internal, Lowering, planner, widths};

use crate::compiler::report::Report;

const STOCK_VECTORS: &str = "convert-vector-to-llvm";

/// The passes that do not read the module's data layout unless told, and how to tell them.
const OPTIONS: [(&str, &str, &str); 5] = [
    ("convert-to-llvm", "dynamic", "true"),
    ("convert-arith-to-llvm", "index-bitwidth", "32"),
    ("convert-cf-to-llvm", "index-bitwidth", "32"),
    ("convert-index-to-llvm", "index-bitwidth", "32"),
    ("convert-ub-to-llvm", "index-bitwidth", "32"),
];

pub static INDEX: Internal = Internal {
    name: "set-index-width",
    reason: "`index` has 32 bits on wasm32, so the module gets the attributes \
             `dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>, llvm.data_layout = \"p:32:32\"`.",
    stand_in: None,
    run: set_index_width,
};

static VECTORS: Internal = Internal {
    name: "convert-vector-to-llvm-32",
    reason: "Vector ops become LLVM's, as in convert-vector-to-llvm, which knows only a 64-bit `index`.",
    stand_in: Some(STOCK_VECTORS),
    run: convert_vectors,
};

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
pub fn announce(passes: &[Pass], report: &mut Report) {
    let mut changed: Vec<String> = Vec::new();
    for adapted in passes.iter().filter(|&pass| adapt(pass) != *pass).map(|pass| adapt(pass).to_string()) {
        if !changed.contains(&adapted) {
            changed.push(adapted);
        }
    }
    if !changed.is_empty() {
        report.say(Diagnostic::note(format!(
            "for wasm32's 32-bit index, the pipeline runs {}",
            changed.join(", ")
        )));
    }
}

/// Runs `pass` as wasm32 needs it.
pub fn run(pass: &Pass, reason: &str, lowering: &mut Lowering) -> Result<(), Status> {
    let has = |lowering: &Lowering, wanted| planner::take_census(lowering).count(&[Sign::Has(wanted)]) > 0;
    if pass.name == STOCK_VECTORS {
        return lowering.internal(&VECTORS);
    }
    if pass.name == "convert-to-llvm" && has(lowering, Trait::UnrankedResult) {
        let functions =
            Pass { name: "convert-func-to-llvm".to_owned(), options: String::new(), nesting: None };
        let reason = "An unranked result's descriptor is copied, and only this pass knows that its pointers have 32 bits.";
        lowering.stock(&functions, reason)?;
    }
    lowering.stock(&adapt(pass), reason)?;
    if pass.name == "reconcile-unrealized-casts" && has(lowering, Trait::ResizingCast) {
        lowering.internal(&widths::CASTS)?;
    }
    Ok(())
}

fn set_index_width(lowering: &mut Lowering) -> Result<(), Status> {
    for (name, text) in
        [("dlti.dl_spec", "#dlti.dl_spec<index = 32 : i64>"), ("llvm.data_layout", "\"p:32:32\"")]
    {
        lowering.root().set_attribute(name, lowering.report.mlir.attribute(text));
    }
    Ok(())
}

fn convert_vectors(lowering: &mut Lowering) -> Result<(), Status> {
    lowering.module.simplify_vectors();
    // Not valid until the widths are mended.
    let conversion = "convert-to-llvm{dynamic=true filter-dialects=vector,arith,ub}";
    if !lowering.report.mlir.passes.run(conversion, &mut lowering.module, false) {
        return Err(lowering.report.relay_failure("converting vector ops failed"));
    }
    widths::resize_operands(lowering);
    Ok(())
}
