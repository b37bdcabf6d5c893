//! Bufferization takes a `vector.transfer_write` at the origin to overwrite all of its tensor if the vector's leading
//! dimensions are large enough, whatever its mask and map say. A copy of the tensor is then left unfilled.
//!
//! Upstream: no report is known. The fault is in or near
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Dialect/Vector/Transforms/BufferizableOpInterfaceImpl.cpp>

use melior::ir::TypeLike;

use crate::ir::{Builder, Op, TypeExt};
use crate::passes::vectors::{map_results, transfer_mask};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "keep-unwritten-elements",
    reason: "Bufferization would lose the elements that a transfer at the origin leaves out, so its index is computed.",
    predicate: Predicate::ops(&["vector.transfer_write"]).that(is_mistaken_for_whole),
    stand_in: None,
    action: Action::Rewrite(hide_origin),
};

fn is_mistaken_for_whole(write: Op) -> bool {
    let base = write.operand(1).ty();
    let Some(sizes) = base.shape().and_then(|shape| shape.sizes).filter(|_| base.is_tensor()) else {
        return false;
    };
    let Some(sizes) = sizes.into_iter().collect::<Option<Vec<_>>>() else { return false };
    let (lanes, along) = (write.operand(0).ty().lanes(), map_results(write));
    let written = |dimension| {
        lanes.iter().zip(&along).find(|(_, it)| **it == Some(dimension)).map_or(1, |(lanes, _)| lanes.count)
    };
    let is_at_origin = write.operands().skip(2).take(sizes.len()).all(|index| {
        index
            .definition()
            .is_some_and(|op| op.name().ends_with(".constant") && op.integer("value") == Some(0))
    });
    let looks_whole = sizes.iter().zip(&lanes).all(|(&size, lanes)| size <= lanes.count);
    let is_whole =
        transfer_mask(write).is_none() && sizes.iter().enumerate().all(|(at, &size)| size <= written(at));
    !sizes.is_empty() && is_at_origin && looks_whole && !is_whole
}

fn hide_origin<'m>(write: Op<'m>, builder: Builder<'m>) {
    write.set_operand(2, builder.binary("arith.addi", write.operand(2), write.operand(2)));
}
