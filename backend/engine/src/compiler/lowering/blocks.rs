//! `vector.load` and `vector.store` of several dimensions, which no stock pass lowers.

use mlirplay_model::event::Status;

use super::{Internal, Lowering};
use crate::compiler::mlir::{Op, TypeExt, Value};

pub static TRANSFERS: Internal = Internal {
    name: "load-store-to-transfer",
    reason: "Only a transfer can be split into rows, so a load or store of several dimensions becomes one.",
    stand_in: None,
    run: convert_all,
};

/// The vector that an access reads or writes, and the position of its memref among the operands.
pub fn accessed(access: Op) -> Option<(Value, usize)> {
    match access.name() {
        "vector.load" | "vector.maskedload" | "vector.gather" | "vector.transfer_read" => {
            Some((access.result(), 0))
        }
        "vector.store" | "vector.transfer_write" => Some((access.operand(0), 1)),
        "vector.maskedstore" | "vector.scatter" => Some((access.operands().last()?, 0)),
        _ => None,
    }
}

/// The ranks of the memref and of the vector, if that is a block of the memref's elements.
pub fn block_ranks(access: Op) -> Option<(usize, usize)> {
    let (vector, base_at) =
        accessed(access).filter(|_| matches!(access.name(), "vector.load" | "vector.store"))?;
    let (memref, vector) = (access.operand(base_at).ty().shape()?, vector.ty().shape()?);
    let ranks = (memref.sizes?.len(), vector.sizes?.len());
    (memref.element == vector.element && ranks.1 > 1 && ranks.0 >= ranks.1).then_some(ranks)
}

fn convert_all(lowering: &mut Lowering) -> Result<(), Status> {
    for access in lowering.root().descendants() {
        let Some((rank, vector_rank)) = block_ranks(access) else { continue };
        let builder = lowering.before(access);
        let dimensions: Vec<String> = (0..rank).map(|at| format!("d{at}")).collect();
        let map = format!(
            "affine_map<({}) -> ({})>",
            dimensions.join(", "),
            dimensions[rank - vector_rank..].join(", ")
        );
        let in_bounds = format!("[{}]", vec!["true"; vector_rank].join(", "));
        let attributes = |segments| {
            [("permutation_map", map.as_str()), ("in_bounds", &in_bounds), ("operandSegmentSizes", segments)]
        };
        let mut operands: Vec<Value> = access.operands().collect();
        if let Some(ty) = access.results().next().map(Value::ty) {
            operands.push(builder.value("ub.poison", &[], ty.scalar(), &[]));
            let segments = format!("array<i32: 1, {rank}, 1, 0>");
            access.replace_with(builder.value("vector.transfer_read", &operands, ty, &attributes(&segments)));
        } else {
            let segments = format!("array<i32: 1, 1, {rank}, 0>");
            builder.op("vector.transfer_write", &operands, &[], &attributes(&segments));
            access.erase();
        }
    }
    Ok(())
}
