//! The two traps of the bare-pointer convention.

use melior::ir::TypeLike;
use mlirplay_model::diagnostic::Diagnostic;
use mlirplay_model::event::Status;
use mlirplay_model::pipeline::Pass;

use super::census::Sign;
use super::{Internal, Lowering, own_pipeline};
use crate::compiler::mlir::{self, Op, TypeExt, Value};

pub static ALIGNED: Internal = Internal {
    name: "return-aligned-pointer",
    reason: "For a bare result MLIR returns `allocated`, where the data of a global or of an aligned allocation \
             is not. The function returns `aligned` instead.",
    stand_in: None,
    run: return_aligned,
};

/// Mends results as soon as `pass` has made them bare.
pub fn after(pass: &Pass, lowering: &mut Lowering) -> Result<(), Status> {
    if pass.flag("use-bare-ptr-memref-call-conv") != Some(true) {
        return Ok(());
    }
    lowering.is_bare = true;
    // The user's own pipeline may go on to give that function descriptors.
    if let Some(why) = explain(lowering).filter(|_| own_pipeline(lowering.job).is_none()) {
        return Err(lowering.report.fail(Status::CompileError, why));
    }
    if returned_pointers(lowering).is_empty() { Ok(()) } else { lowering.internal(&ALIGNED) }
}

/// The ops that take a bare result out of its descriptor. Without the safeguards, only those of the entry, whose
/// result could not be shown otherwise.
fn returned_pointers(lowering: &Lowering) -> Vec<Op> {
    let mut exits = lowering.find(Sign::Op("llvm.return"));
    if !lowering.has_safeguards {
        let entry = lowering.entry_op();
        exits.retain(|exit| exit.parent() == entry);
    }
    let mut fields = Vec::new();
    for exit in exits {
        let mut returned: Vec<Value> = exit.operands().collect();
        while let Some(value) = returned.pop() {
            // What the conversion made has the place of the return. Anything else is the program's own.
            match value.definition().filter(|op| op.place() == exit.place()) {
                Some(packing) if packing.name() == "llvm.insertvalue" => returned.extend(packing.operands()),
                Some(field) if field.name() == "llvm.extractvalue" && value.ty().is_llvm_pointer_type() => {
                    fields.push(field);
                }
                _ => {}
            }
        }
    }
    fields
}

fn return_aligned(lowering: &mut Lowering) -> Result<(), Status> {
    let aligned = lowering.report.mlir.attribute("array<i64: 1>");
    returned_pointers(lowering).into_iter().for_each(|field| field.set_attribute("position", aligned));
    Ok(())
}

/// MLIR skips, without a word, a function with a memref that one pointer cannot describe.
pub fn explain(lowering: &Lowering) -> Option<Diagnostic> {
    let mut functions =
        lowering.root().children().into_iter().filter(|op| lowering.is_bare && op.name() == "func.func");
    functions.find_map(|function| {
        let (arguments, results) = function.type_attribute("function_type")?.signature();
        // Calls with an unranked memref are skipped too, so the runtime's printing goes on working.
        let is_harmless = |ty: mlir::Type| fits_a_pointer(ty) || ty.is_unranked_mem_ref() && !function.has_body();
        let ty = arguments.into_iter().chain(results).find(|&ty| !is_harmless(ty))?;
        let name = function.symbol()?;
        let message = format!("@{name} cannot use bare pointers: a pointer has no room for the dynamic parts of {ty}");
        let help = "MLIR skips such a function without a word. Make its shapes, strides and offsets static, or pass \
                    descriptors.";
        Some(Diagnostic::error(message).at(lowering.report.position(function.place())).with_help(help.to_owned()))
    })
}

fn fits_a_pointer(ty: mlir::Type) -> bool {
    let has_static_shape =
        ty.shape().and_then(|shape| shape.sizes).is_some_and(|sizes| sizes.iter().all(Option::is_some));
    let has_static_layout =
        ty.strides().is_some_and(|(offset, strides)| offset.is_some() && strides.iter().all(Option::is_some));
    !(ty.is_mem_ref() || ty.is_unranked_mem_ref()) || has_static_shape && has_static_layout
}
