//! MLIR promises LLVM that the offset of an element is never negative. With a negative stride it is, and LLVM then
//! takes two accesses of one element for unrelated (204309).

use crate::compiler::lowering::Internal;
use crate::compiler::mlir::{Type, TypeExt};

pub static STEP: Internal = Internal {
    name: "allow-negative-strides",
    reason: "A memref's stride may be negative, so its addresses lose `nuw`, which says that they only go up.",
    stand_in: None,
    run: |lowering| {
        lowering.module.allow_negative_offsets();
        Ok(())
    },
};

pub fn may_have_one(ty: Type) -> bool {
    let may_be_negative = |stride: &Option<i64>| stride.is_none_or(i64::is_negative);
    !ty.has_identity_layout() && ty.strides().is_some_and(|(_, strides)| strides.iter().any(may_be_negative))
}
