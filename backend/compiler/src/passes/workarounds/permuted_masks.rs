//! `convert-vector-to-scf` lays the mask of a transfer along the wrong dimensions if the transfer skips one of the
//! memref's inner dimensions. So the vector and the mask get a dimension of one lane for each that is skipped.
//!
//! Upstream: no report is known. The fault is in or near
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Dialect/Vector/Transforms/LowerVectorTransfer.cpp>

use crate::ir::{Builder, Lanes, Op, TypeExt};
use crate::passes::vectors::{accessed, in_bounds, map_results, permutation_map, rank, transfer_mask};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "straighten-masked-transfers",
    reason: "MLIR would misplace the mask of a transfer that skips a dimension, so it runs along all the last ones.",
    predicate: Predicate::ops(&["vector.transfer_read", "vector.transfer_write"]).that(skips_a_dimension),
    stand_in: None,
    action: Action::Rewrite(straighten),
};

fn skips_a_dimension(transfer: Op) -> bool {
    let Some((vector, base_at)) = accessed(transfer) else { return false };
    let (vector, base) = (vector.ty(), transfer.operand(base_at));
    let lanes = vector.lanes();
    let along: Vec<usize> = map_results(transfer).into_iter().flatten().collect();
    transfer_mask(transfer).is_some()
        && lanes.len() > 1
        && lanes.iter().all(|it| !it.is_scalable)
        && base.ty().element() == vector.element()
        && along.iter().min().is_some_and(|first| first + along.len() < rank(base))
}

fn straighten<'m>(transfer: Op<'m>, builder: Builder<'m>) {
    let (vector, base_at) = accessed(transfer).expect("it is a transfer");
    let (ty, rank) = (vector.ty(), rank(transfer.operand(base_at)));
    let (lanes, along, known) = (ty.lanes(), map_results(transfer), in_bounds(transfer));
    // The vector's dimensions: broadcasts first, and the others in the memref's order, as the mask has them.
    let mut order: Vec<usize> = (0..lanes.len()).collect();
    order.sort_by_key(|&at| along[at]);
    let sorted: Vec<Lanes> = order.iter().map(|&at| lanes[at]).collect();

    let spanned = along.iter().flatten().copied().min().expect("it was found so")..rank;
    let sources: Vec<Option<usize>> =
        spanned.clone().map(|dimension| along.iter().position(|&it| it == Some(dimension))).collect();
    let one = Lanes { count: 1, is_scalable: false };
    let shape: Vec<Lanes> = sources.iter().map(|at| at.map_or(one, |at| lanes[at])).collect();
    let straight = ty.element().vector_of(&shape);
    let known: Vec<bool> = sources.iter().map(|at| at.is_none_or(|at| known[at])).collect();

    let mask = transfer_mask(transfer).expect("it was found so");
    let mask = builder.cast("vector.shape_cast", mask, straight.with_element(builder.ty("i1")));
    transfer.set_operand(transfer.operands().count() - 1, mask);
    let (name, map) = permutation_map(rank, spanned.map(Some), builder);
    transfer.set_attribute(name, map);
    transfer.set_attribute("in_bounds", builder.attribute(&format!("{known:?}")));

    let transpose = |builder: Builder<'m>, vector, to, order: &[usize]| {
        let permutation = builder.i64_array(order.iter().map(|&at| at as i64));
        builder.value("vector.transpose", &[vector], to, &[("permutation", permutation)])
    };
    let in_order = ty.element().vector_of(&sorted);
    if transfer.name() == "vector.transfer_write" {
        let turned = transpose(builder, vector, in_order, &order);
        return transfer.set_operand(0, builder.cast("vector.shape_cast", turned, straight));
    }
    let builder = builder.after(transfer);
    let broadcasts = along.iter().filter(|it| it.is_none()).count();
    let mut back: Vec<usize> = (0..lanes.len()).collect();
    back.sort_by_key(|&at| order[at]);
    vector.retype(straight, |read| {
        let read = builder.cast("vector.shape_cast", read, ty.element().vector_of(&sorted[broadcasts..]));
        transpose(builder, builder.cast("vector.broadcast", read, in_order), ty, &back)
    });
}
