//! Keeps bufferization's time linear. Its analysis is cubic in the number of ops that may share one buffer.

use std::collections::HashMap;

use melior::ir::TypeLike;
use mlirplay_model::event::Status;

use super::{Internal, Lowering};
use crate::compiler::mlir::{Op, Value};

/// Analysing this many ops takes about as long as generating their code, and one copy adds little to their run.
pub const MAX_SHARERS: usize = 64;

const COPY: &str = "bufferization.alloc_tensor";

pub static CUTTING: Internal = Internal {
    name: "cut-tensor-chains",
    reason: "Bufferization takes cubic time in the ops that may share a buffer, so a new buffer starts after every 64.",
    stand_in: None,
    run: cut_all,
};

/// The tensors of a module that too many ops would share a buffer with.
pub fn crowded(ops: &[Op]) -> Vec<Value> {
    // A program that turns memrefs into tensors may rely on their being written in place.
    if ops.iter().any(|op| op.name() == "bufferization.to_tensor") {
        return Vec::new();
    }
    let mut lengths: HashMap<Value, usize> = HashMap::new();
    let mut crowded = Vec::new();
    // A copy inside a loop would be made on every iteration, so a loop counts as one long link.
    for &op in ops.iter().filter(|op| op.parent().is_some_and(|parent| parent.name() == "func.func")) {
        let links: Vec<Op> = op.descendants().into_iter().filter(|&op| passes_on_tensors(op)).collect();
        let before =
            links.iter().flat_map(|&link| reusable(link)).filter_map(|value| lengths.get(&value)).max();
        let length = before.unwrap_or(&0) + links.len();
        for tensor in op.results().filter(|result| result.ty().is_tensor()) {
            if is_crowded(op, tensor, length) {
                crowded.push(tensor);
            } else {
                lengths.insert(tensor, length);
            }
        }
    }
    crowded
}

fn passes_on_tensors(op: Op) -> bool {
    op.name() != COPY && reusable(op).any(|operand| operand.ty().is_tensor())
}

/// The operands whose buffers an op may use for its results.
fn reusable(op: Op) -> impl Iterator<Item = Value> {
    let (operands, results) = (op.operands().count(), op.results().count());
    let first = match op.dialect() {
        "linalg" => operands.saturating_sub(results),
        _ if op.name() == "scf.yield" || op.results().any(|result| result.ty().is_tensor()) => 0,
        _ => operands,
    };
    op.operands().skip(first)
}

fn is_crowded(op: Op, tensor: Value, length: usize) -> bool {
    if op.name() == "tensor.empty" {
        return tensor.uses().len() > MAX_SHARERS;
    }
    // Copying a slice would part it from the tensor that it is later put back into.
    length >= MAX_SHARERS
        && op.name() != "tensor.extract_slice"
        && tensor.ty().is_ranked_tensor()
        && tensor.uses().into_iter().any(|(user, _)| passes_on_tensors(user))
}

fn cut_all(lowering: &mut Lowering) -> Result<(), Status> {
    for tensor in crowded(&lowering.root().descendants()) {
        let op = tensor.definition().expect("it is a result");
        let (builder, uses) = (lowering.after(op), tensor.uses());
        let redirect =
            |uses: &[(Op, usize)], to| uses.iter().for_each(|&(user, at)| user.set_operand(at, to));
        if op.name() == "tensor.empty" {
            let sizes: Vec<Value> = op.operands().collect();
            for some in uses.chunks(MAX_SHARERS).skip(1) {
                redirect(some, builder.value(op.name(), &sizes, tensor.ty(), &[]));
            }
        } else {
            let segments = [("operandSegmentSizes", "array<i32: 0, 1, 0>")];
            redirect(&uses, builder.value(COPY, &[tensor], tensor.ty(), &segments));
        }
    }
    Ok(())
}
