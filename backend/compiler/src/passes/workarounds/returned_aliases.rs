//! Bufferization takes what a call returns for memory that the caller may overwrite, unless it is one of the call's
//! arguments. A constant is not, and neither is a tensor that is returned twice. So the callee returns a copy of those.
//!
//! Upstream: no report is known. The fault is in or near
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Dialect/Bufferization/Transforms/FuncBufferizableOpInterfaceImpl.cpp>

use std::collections::HashSet;

use melior::ir::TypeLike;

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, OpIndex, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "copy-returned-aliases",
    reason: "A caller could overwrite a constant that a function returns, or one of two results that share a buffer.",
    predicate: Predicate::search(returns_of_callees).that(|op| !shared_operands(op).is_empty()),
    stand_in: None,
    action: Action::Rewrite(copy),
};

const READ_ONLY: [&str; 4] =
    ["arith.constant", "bufferization.to_tensor", "ml_program.global_load", "ml_program.global_load_const"];
/// A result of these may be in the buffer of any tensor that the op is given, or that its regions yield.
const FORWARDING: [&str; 13] = [
    "arith.select",
    "func.call",
    "scf.execute_region",
    "scf.for",
    "scf.if",
    "scf.while",
    "scf.forall",
    "tensor.bitcast",
    "tensor.cast",
    "tensor.collapse_shape",
    "tensor.expand_shape",
    "tensor.extract_slice",
    "tensor.reshape",
];

fn returns_of_callees<'m>(index: &OpIndex<'m>) -> Vec<Op<'m>> {
    let calls = Predicate::ops(&["func.call"])
        .that(|call| call.results().any(|it| it.ty().is_tensor()))
        .find_in(index);
    let callees: HashSet<_> = calls.into_iter().map(|call| call.reference("callee")).collect();
    let mut returns = Predicate::ops(&["func.return"]).find_in(index);
    returns.retain(|op| op.parent().is_some_and(|function| callees.contains(&function.symbol())));
    returns
}

/// The positions of those that need a copy.
fn shared_operands(terminator: Op) -> Vec<usize> {
    let mut returned = HashSet::new();
    let is_shared = |&(_, tensor): &(usize, Value<'_>)| {
        let origins = origins(tensor);
        let is_read_only =
            origins.iter().filter_map(|it| it.definition()).any(|op| READ_ONLY.contains(&op.name()));
        let is_shared = is_read_only || origins.iter().any(|origin| returned.contains(&origin.id()));
        returned.extend(origins.iter().filter(|_| !is_shared).map(|origin| origin.id()));
        is_shared
    };
    let dense = terminator
        .operands()
        .enumerate()
        .filter(|(_, it)| it.ty().is_ranked_tensor() && !it.ty().is_sparse());
    dense.filter(is_shared).map(|(at, _)| at).collect()
}

/// The tensors in whose buffers this one may be, itself included.
fn origins(tensor: Value) -> HashSet<Value> {
    let (mut found, mut pending) = (HashSet::from([tensor]), vec![tensor]);
    while let Some(tensor) = pending.pop() {
        let Some(op) = tensor.definition().filter(|op| FORWARDING.contains(&op.name())) else { continue };
        let yielded = (0..2).filter_map(|region| op.region_ops(region).pop()).flat_map(Op::operands);
        pending
            .extend(op.operands().chain(yielded).filter(|&from| from.ty().is_tensor() && found.insert(from)));
    }
    found
}

fn copy<'m>(terminator: Op<'m>, builder: Builder<'m>) {
    shared_operands(terminator)
        .into_iter()
        .for_each(|at| terminator.set_operand(at, builder.copy(terminator.operand(at))));
}
