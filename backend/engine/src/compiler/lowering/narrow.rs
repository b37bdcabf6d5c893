//! wasm32, where `index` has 32 bits and several stock passes take it to have 64.

use melior::ir::r#type::IntegerType;
use mlirplay_model::diagnostic::Diagnostic;
use mlirplay_model::event::Status;
use mlirplay_model::pipeline::Pass;

use super::census::{Sign, Trait};
use super::{Internal, Lowering, bf16, planner};
use crate::compiler::mlir::{Attribute, Builder, Op, Type, TypeExt, Value};
use crate::compiler::report::Report;

pub const STOCK_VECTORS: &str = "convert-vector-to-llvm";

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
    reason: "`index` has 32 bits on wasm32, so the module gets `dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>`.",
    stand_in: None,
    run: set_index_width,
};

pub static VECTORS: Internal = Internal {
    name: "convert-vector-to-llvm-32",
    reason: "Vector ops become LLVM's, as in convert-vector-to-llvm, which knows only a 64-bit `index`.",
    stand_in: Some(STOCK_VECTORS),
    run: convert_vectors,
};

pub fn adapt(pass: &Pass) -> Pass {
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

/// What is left to do once only the LLVM dialect remains.
pub fn close(lowering: &mut Lowering) -> Result<(), Status> {
    let has_bf16 = planner::take_census(lowering).count(&[Sign::Has(Trait::Bf16)]) > 0;
    if has_bf16 { lowering.internal(&bf16::EMULATION) } else { Ok(()) }
}

fn set_index_width(lowering: &mut Lowering) -> Result<(), Status> {
    let layout = Attribute::parse(lowering.report.mlir.context, "#dlti.dl_spec<index = 32 : i64>");
    lowering.root().set_attribute("dlti.dl_spec", layout.expect("it is an attribute"));
    Ok(())
}

fn convert_vectors(lowering: &mut Lowering) -> Result<(), Status> {
    lowering.module.simplify_vectors();
    // Not valid until the widths are mended.
    let conversion = "convert-to-llvm{dynamic=true filter-dialects=vector}";
    if !lowering.report.mlir.passes.run(conversion, &mut lowering.module, false) {
        return Err(lowering.report.relay_failure("converting vector ops failed"));
    }
    let declared = lowering.root().children().into_iter().filter(|op| op.name() == "llvm.func");
    let signatures: std::collections::HashMap<_, _> = declared
        .filter_map(|function| {
            Some((function.symbol()?, function.type_attribute("function_type")?.signature().0))
        })
        .collect();
    for op in lowering.root().descendants() {
        let expected = match op.name() {
            "llvm.call" => op.text("callee").and_then(|callee| signatures.get(&callee).cloned()),
            "llvm.insertvalue" => inserted_type(op).map(|inserted| vec![op.operand(0).ty(), inserted]),
            _ => None,
        };
        for (at, (operand, ty)) in op.operands().zip(expected.unwrap_or_default()).enumerate() {
            if let Some(resized) = resize(operand, ty, lowering.before(op)) {
                op.set_operand(at, resized);
            }
        }
    }
    Ok(())
}

/// Only a descriptor is filled with numbers of the wrong width, and all its numbers have the offset's type.
fn inserted_type(insertion: Op) -> Option<Type> {
    use melior::ir::TypeLike;
    let members = insertion.operand(0).ty().struct_members()?;
    matches!(members[..], [allocated, _, _, ..] if allocated.is_llvm_pointer_type()).then(|| members[2])
}

/// Extends by the sign, so that a negative index prints as it does on the other targets.
fn resize(value: Value, to: Type, builder: Builder) -> Option<Value> {
    let width = |ty: Type| IntegerType::try_from(ty).ok().map(|integer| integer.width());
    let (from_bits, to_bits) = (width(value.ty())?, width(to)?);
    (from_bits != to_bits)
        .then(|| builder.cast(if from_bits < to_bits { "llvm.sext" } else { "llvm.trunc" }, value, to))
}
