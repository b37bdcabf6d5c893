//! Bufferization does not see that the result of an `scf.index_switch` shares the buffer of what a case yields, and may
//! overwrite that buffer while the result is still needed. So each case yields a copy.
//!
//! Upstream: no report is known. The fault is in or near
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Dialect/SCF/Transforms/BufferizableOpInterfaceImpl.cpp>

use melior::ir::TypeLike;

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "copy-switch-results",
    reason: "Bufferization could overwrite a tensor that an `scf.index_switch` gives, so each case yields a copy.",
    predicate: Predicate::ops(&["scf.yield"]).that(|op| {
        op.parent().is_some_and(|parent| parent.name() == "scf.index_switch") && op.operands().any(needs_copy)
    }),
    stand_in: None,
    action: Action::Rewrite(copy),
};

fn needs_copy(value: Value) -> bool {
    let is_copy = value.definition().is_some_and(|op| op.name() == "bufferization.alloc_tensor");
    value.ty().is_ranked_tensor() && !value.ty().is_sparse() && !is_copy
}

fn copy<'m>(terminator: Op<'m>, builder: Builder<'m>) {
    for (at, tensor) in Vec::from_iter(terminator.operands()).into_iter().enumerate() {
        if needs_copy(tensor) {
            terminator.set_operand(at, builder.copy(tensor));
        }
    }
}
