//! MLIR promises LLVM that the offset of an element is never negative. With a negative stride it is, and LLVM then
//! takes two accesses of one element for unrelated.
//!
//! Upstream: <https://github.com/llvm/llvm-project/pull/204309>

use crate::ir::TypeExt;
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "allow-negative-strides",
    reason: "A memref's stride may be negative, so its addresses lose `nuw`, which says that they only go up.",
    predicate: Predicate::ops(&["llvm.getelementptr"]),
    stand_in: None,
    action: Action::Module(|lowering| {
        lowering.module.allow_negative_offsets();
        Ok(())
    }),
};

/// The pass is due only if the module had such a memref before it was converted.
pub const SIGNED_STRIDES: Predicate = Predicate::types(|ty| {
    let may_be_negative = |stride: &Option<i64>| stride.is_none_or(i64::is_negative);
    !ty.has_identity_layout() && ty.strides().is_some_and(|(_, strides)| strides.iter().any(may_be_negative))
});

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_holds, rewritten};

    #[test]
    fn an_address_and_its_offset_lose_the_promise() {
        let source = "llvm.func @f(%base: !llvm.ptr, %at: i64, %stride: i64) -> !llvm.ptr {
              %offset = llvm.mul %at, %stride overflow<nsw, nuw> : i64
              %r = llvm.getelementptr inbounds|nuw %base[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, f32
              llvm.return %r : !llvm.ptr
            }";
        assert_holds(&rewritten(&PASS, source), &["overflow<nsw> ", "getelementptr inbounds %"]);
    }
}
