//! With bare pointers, MLIR skips without a word each function that has a memref which one pointer cannot describe.

use melior::ir::TypeLike;
use mlirplay_api::diagnostic::Diagnostic;

use crate::failure::Failure;
use crate::ir::{Type, TypeExt};
use crate::passes::Lowering;

/// The user's own pipeline is let through, since it may go on to give such a function descriptors.
pub fn refuse_skipped_functions(lowering: &Lowering) -> Result<(), Failure> {
    let skipped = explain(lowering).filter(|_| lowering.job.options.own_pipeline().is_none());
    skipped.map_or(Ok(()), |why| Err(Failure::compile_error(why)))
}

/// Names the first function that was skipped, and the memref that it was skipped for.
pub fn explain(lowering: &Lowering) -> Option<Diagnostic> {
    let mut functions =
        lowering.root().children().into_iter().filter(|op| lowering.is_bare && op.name() == "func.func");
    functions.find_map(|function| {
        let (arguments, results) = function.type_attribute("function_type")?.signature();
        // Calls with an unranked memref are skipped too, so the runtime's printing goes on working.
        let is_harmless = |ty: Type| fits_a_pointer(ty) || ty.is_unranked_mem_ref() && !function.has_body();
        let ty = arguments.into_iter().chain(results).find(|&ty| !is_harmless(ty))?;
        let name = function.symbol()?;
        let message = format!("@{name} cannot use bare pointers: a pointer has no room for the dynamic parts of {ty}");
        let help = "MLIR skips such a function without a word. Make its shapes, strides and offsets static, or pass \
                    descriptors.";
        Some(lowering.report.error_at(function, message).with_help(help.to_owned()))
    })
}

fn fits_a_pointer(ty: Type) -> bool {
    let has_static_shape =
        ty.shape().and_then(|shape| shape.sizes).is_some_and(|sizes| sizes.iter().all(Option::is_some));
    let has_static_layout =
        ty.strides().is_some_and(|(offset, strides)| offset.is_some() && strides.iter().all(Option::is_some));
    !(ty.is_mem_ref() || ty.is_unranked_mem_ref()) || has_static_shape && has_static_layout
}
