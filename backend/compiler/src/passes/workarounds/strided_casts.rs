//! Bufferization gives a slice the row-major layout of a signature with a cast, where the rows of that layout have a
//! dynamic length. It takes `?` for any stride, and so the slice's rows are read as if nothing lay between them.
//!
//! Upstream: no report is known. The fault is in `castOrReallocMemRefValue` of
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Dialect/Bufferization/IR/BufferizationOps.cpp>

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, OpIndex, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "copy-strided-slices",
    reason: "A slice with rows of a dynamic length is not row-major, so it is copied where bufferization only casts it.",
    predicate: Predicate::search(generated_casts).that(|op| {
        let (from, to) = (op.operand(0).ty(), op.result().ty());
        !from.has_identity_layout()
            && to.has_identity_layout()
            && to.sizes().iter().skip(1).any(Option::is_none)
    }),
    stand_in: None,
    action: Action::Replace(copy),
};

/// A cast that the user wrote has to alias its operand.
fn generated_casts<'m>(index: &OpIndex<'m>) -> Vec<Op<'m>> {
    let source = &index.lowering.report.source;
    let is_written = |cast: &Op| cast.location().is_some_and(|at| source.op_name_at(at) == cast.name());
    index.named(|name| name == "memref.cast").into_iter().filter(|cast| !is_written(cast)).collect()
}

fn copy<'m>(cast: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let (slice, ty) = (cast.operand(0), cast.result().ty());
    let dynamic = ty.sizes().into_iter().enumerate().filter(|(_, size)| size.is_none());
    let sizes: Vec<_> = dynamic.map(|(at, _)| builder.dim(slice, at)).collect();
    let copy = builder.value("memref.alloc", &sizes, ty, &[builder.operand_counts(&[sizes.len(), 0])]);
    builder.op("memref.copy", &[slice, copy], &[], &[]);
    copy
}
