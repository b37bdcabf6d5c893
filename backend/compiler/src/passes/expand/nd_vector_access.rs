//! `vector.load` and `vector.store` of several dimensions, which no stock pass lowers.

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::vectors::{accessed, permutation_map};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "load-store-to-transfer",
    reason: "Only a transfer can be split into rows, so a load or store of several dimensions becomes one.",
    predicate: Predicate::ops(&["vector.load", "vector.store"]).that(|access| ranks(access).is_some()),
    stand_in: None,
    action: Action::Rewrite(convert),
};

/// The ranks of the memref and of the vector, if that has several dimensions, of the memref's elements.
fn ranks(access: Op) -> Option<(usize, usize)> {
    let (vector, base_at) = accessed(access)?;
    let (memref, vector) = (access.operand(base_at).ty().shape()?, vector.ty().shape()?);
    let ranks = (memref.sizes?.len(), vector.sizes?.len());
    (memref.element == vector.element && ranks.1 > 1 && ranks.0 >= ranks.1).then_some(ranks)
}

fn convert(access: Op, builder: Builder) {
    let (rank, vector_rank) = ranks(access).expect("it was found so");
    let map = permutation_map(rank, (rank - vector_rank..rank).map(Some), builder);
    let in_bounds = ("in_bounds", builder.attribute(&format!("{:?}", vec![true; vector_rank])));
    let mut operands: Vec<Value> = access.operands().collect();
    if let Some(ty) = access.results().next().map(Value::ty) {
        operands.push(builder.value("ub.poison", &[], ty.scalar(), &[]));
        let attributes = [map, in_bounds, builder.operand_counts(&[1, rank, 1, 0])];
        builder.replace(access, builder.value("vector.transfer_read", &operands, ty, &attributes));
    } else {
        builder.op(
            "vector.transfer_write",
            &operands,
            &[],
            &[map, in_bounds, builder.operand_counts(&[1, 1, rank, 0])],
        );
        builder.erase(access);
    }
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_ignores, assert_rewrites};

    #[test]
    fn a_matrix_is_transferred_in_bounds() {
        let source = "func.func @f(%m: memref<4x4xf32>, %i: index) {
              %v = vector.load %m[%i, %i] : memref<4x4xf32>, vector<2x2xf32>
              vector.store %v, %m[%i, %i] : memref<4x4xf32>, vector<2x2xf32>
              return
            }";
        assert_rewrites(
            &PASS,
            source,
            &["vector.transfer_read", "in_bounds = [true, true]", "vector.transfer_write"],
        );
    }

    #[test]
    fn a_row_is_left_to_mlir() {
        let source = "func.func @f(%m: memref<4xf32>, %i: index) -> vector<2xf32> {
              %r = vector.load %m[%i] : memref<4xf32>, vector<2xf32>
              return %r : vector<2xf32>
            }";
        assert_ignores(&PASS, source);
    }
}
