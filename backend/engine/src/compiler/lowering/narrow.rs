//! wasm32, where `index` has 32 bits and several stock passes take it to have 64.

use mlirplay_model::diagnostic::Diagnostic;
use mlirplay_model::event::Status;
use mlirplay_model::pipeline::Pass;

use super::census::{Sign, Trait};
use super::{Internal, Lowering, planner, widths};

use crate::compiler::mlir::VectorOptions;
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

/// [`run`] does it in the place of the stock pass, with that pass's options.
pub static VECTORS: Internal = Internal {
    name: "convert-vector-to-llvm-32",
    reason: "Vector ops become LLVM's, as in convert-vector-to-llvm, which knows only a 64-bit `index`.",
    stand_in: Some(STOCK_VECTORS),
    run: |lowering| convert_vectors(&VECTORS.as_pass(), lowering),
};

/// The pass under the name that it has on every target. Only on wasm32 does it become [`VECTORS`] again.
pub fn for_any_target(pass: &Pass) -> Pass {
    let name = if pass.name == VECTORS.name { STOCK_VECTORS } else { &pass.name };
    Pass { name: name.to_owned(), ..pass.clone() }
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
        lowering.record.plan(Pass { name: VECTORS.name.to_owned(), ..pass.clone() }, lowering.report);
        let convert = |lowering: &mut Lowering| convert_vectors(pass, lowering);
        return lowering.record_internal(VECTORS.name, VECTORS.reason, Some(pass.to_string()), convert);
    }
    lowering.record.plan(pass.clone(), lowering.report);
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

/// The options that enable another processor's dialects have nothing to act on here.
fn convert_vectors(pass: &Pass, lowering: &mut Lowering) -> Result<(), Status> {
    let options = VectorOptions {
        reassociates_reductions: pass.flag("reassociate-fp-reductions").unwrap_or(false),
        forces_32_bit_indices: pass.flag("force-32bit-vector-indices").unwrap_or(true),
        uses_vector_alignment: pass.flag("use-vector-alignment").unwrap_or(false),
        contract_lowering: pass.option("vector-contract-lowering").unwrap_or("dot"),
        // The option and the enumeration behind it are spelled differently.
        transpose_lowering: &pass
            .option("vector-transpose-lowering")
            .unwrap_or("eltwise")
            .replace("shuffle", "shuffle_"),
    };
    if !lowering.module.convert_vectors_32(&options) {
        return Err(lowering.report.relay_failure("converting vector ops failed"));
    }
    widths::resize_operands(lowering);
    Ok(())
}
