//! A transfer of rank 0, which MLIR lowers only if the memref's last stride is 1.

use melior::ir::TypeLike;

use crate::ir::{Builder, Op, TypeExt};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "access-single-elements",
    reason: "No pass lowers the transfer of a single element if the memref's last stride is not 1, so it becomes a load \
             or a store.",
    predicate: Predicate::ops(&["vector.transfer_read", "vector.transfer_write"]).that(is_single_and_strided),
    stand_in: None,
    action: Action::Rewrite(rewrite),
};

fn is_read(op: Op) -> bool {
    op.name() == "vector.transfer_read"
}

fn is_single_and_strided(op: Op) -> bool {
    let [vector, memref] =
        if is_read(op) { [op.result(), op.operand(0)] } else { [op.operand(0), op.operand(1)] };
    let last_stride = memref.ty().strides().and_then(|(_, strides)| strides.last().copied());
    vector.ty().lanes().is_empty()
        && !memref.ty().element().is_vector()
        && last_stride.is_some_and(|it| it != Some(1))
}

fn rewrite<'m>(op: Op<'m>, builder: Builder<'m>) {
    let mut operands: Vec<_> = op.operands().collect();
    if is_read(op) {
        operands.truncate(1 + operands[0].ty().sizes().len());
        let element = builder.value("memref.load", &operands, op.result().ty().element(), &[]);
        builder.replace(op, builder.cast("vector.broadcast", element, op.result().ty()));
    } else {
        let position = [("static_position", builder.i64_array([]))];
        operands[0] = builder.value("vector.extract", &operands[..1], operands[0].ty().element(), &position);
        builder.op("memref.store", &operands, &[], &[]);
        builder.erase(op);
    }
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_ignores, assert_rewrites};

    #[test]
    fn only_a_strided_element_is_loaded_and_stored() {
        let source = "func.func @f(%m: memref<4xf32, strided<[2]>>, %i: index, %pad: f32) {
              %v = vector.transfer_read %m[%i], %pad : memref<4xf32, strided<[2]>>, vector<f32>
              vector.transfer_write %v, %m[%i] : vector<f32>, memref<4xf32, strided<[2]>>
              return
            }";
        assert_rewrites(&PASS, source, &["memref.load", "memref.store"]);
        assert_ignores(&PASS, &source.replace("[2]", "[1]"));
    }
}
