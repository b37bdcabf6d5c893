//! Keeps the time to bufferize a whole model linear. MLIR's analysis is cubic in the number of ops that may share one
//! buffer, and an exporter's `cse` leaves all layers writing into the same few `tensor.empty`s.

use std::collections::HashMap;

use melior::ir::TypeLike;

use crate::failure::Failure;
use crate::ir::{Op, Value};
use crate::passes::{Action, InternalPass, Lowering, OpIndex, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "cut-tensor-chains",
    reason: "Bufferization takes cubic time in the ops that may share a buffer, so a new buffer starts after every 64.",
    predicate: Predicate::search(overshared_definitions),
    stand_in: None,
    action: Action::Module(cut_all),
};

/// Analysing this many ops takes about as long as generating their code, and one copy adds little to their run.
const MAX_SHARERS: usize = 64;

const COPY: &str = "bufferization.alloc_tensor";

fn overshared_definitions<'m>(index: &OpIndex<'m>) -> Vec<Op<'m>> {
    let has_enough_tensors = index.with_type(|ty| ty.is_tensor()).len() > MAX_SHARERS;
    let tensors = if has_enough_tensors { overshared(index.ops()) } else { Vec::new() };
    tensors.into_iter().filter_map(Value::definition).collect()
}

/// The tensors of a module that too many ops would share a buffer with.
fn overshared<'m>(ops: &[Op<'m>]) -> Vec<Value<'m>> {
    // A program that turns memrefs into tensors may rely on their being written in place.
    if ops.iter().any(|op| op.name() == "bufferization.to_tensor") {
        return Vec::new();
    }
    let mut lengths: HashMap<Value, usize> = HashMap::new();
    let mut overshared = Vec::new();
    // A copy inside a loop would be made on every iteration, so a loop counts as one long link.
    for &op in ops.iter().filter(|op| op.parent().is_some_and(|parent| parent.name() == "func.func")) {
        let links: Vec<Op> = op.descendants().into_iter().filter(|&op| passes_on_tensors(op)).collect();
        let before =
            links.iter().flat_map(|&link| reusable(link)).filter_map(|value| lengths.get(&value)).max();
        let length = before.unwrap_or(&0) + links.len();
        for tensor in op.results().filter(|result| result.ty().is_tensor()) {
            if is_overshared(op, tensor, length) {
                overshared.push(tensor);
            } else {
                lengths.insert(tensor, length);
            }
        }
    }
    overshared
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

fn is_overshared(op: Op, tensor: Value, length: usize) -> bool {
    if op.name() == "tensor.empty" {
        return tensor.uses().len() > MAX_SHARERS;
    }
    // Copying a slice would part it from the tensor that it is later put back into.
    length >= MAX_SHARERS
        && op.name() != "tensor.extract_slice"
        && tensor.ty().is_ranked_tensor()
        && tensor.uses().into_iter().any(|(user, _)| passes_on_tensors(user))
}

fn cut_all(lowering: &mut Lowering) -> Result<(), Failure> {
    for tensor in overshared(&lowering.root().descendants()) {
        let op = tensor.definition().expect("it is a result");
        let (builder, uses) = (lowering.builder(op).after(op), tensor.uses());
        let redirect =
            |uses: &[(Op, usize)], to| uses.iter().for_each(|&(user, at)| user.set_operand(at, to));
        if op.name() == "tensor.empty" {
            let sizes: Vec<Value> = op.operands().collect();
            for some in uses.chunks(MAX_SHARERS).skip(1) {
                redirect(some, builder.value(op.name(), &sizes, tensor.ty(), &[]));
            }
        } else {
            let segments = [builder.operand_counts(&[0, 1, 0])];
            redirect(&uses, builder.value(COPY, &[tensor], tensor.ty(), &segments));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_ignores, rewritten};

    fn chain(length: usize) -> String {
        let step = |at| format!("%{} = tensor.insert %x into %{at}[%i] : tensor<4xf32>\n", at + 1);
        let steps: String = (0..length).map(step).collect();
        format!(
            "func.func @f(%0: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {{
               {steps} return %{length} : tensor<4xf32>
             }}"
        )
    }

    #[test]
    fn a_copy_follows_every_64_ops() {
        assert_eq!(rewritten(&PASS, &chain(150)).matches("bufferization.alloc_tensor").count(), 2);
        assert_ignores(&PASS, &chain(60));
    }
}
