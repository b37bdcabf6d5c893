//! MLIR lowers a few elementwise ops only on vectors of one dimension, so others are flattened around them.

use crate::ir::{Builder, Lanes, Op, Type, TypeExt};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "flatten-vector-ops",
    reason: "MLIR lowers this op only on vectors of one dimension.",
    predicate: Predicate::ops(&[
        "arith.addui_extended",
        "arith.mulsi_extended",
        "arith.mului_extended",
        "math.absi",
        "math.ctlz",
        "math.cttz",
        "math.isfinite",
        "math.isnan",
    ])
    .that(|op| op.result().ty().lanes().len() > 1 && !op.result().ty().is_scalable()),
    stand_in: None,
    action: Action::Rewrite(flatten),
};

fn flat(ty: Type) -> Type {
    ty.element().vector_of(&[Lanes {
        count: ty.lanes().iter().map(|lanes| lanes.count).product(),
        is_scalable: false,
    }])
}

fn flatten(op: Op, builder: Builder) {
    for (at, operand) in op.operands().enumerate() {
        op.set_operand(at, builder.cast("vector.shape_cast", operand, flat(operand.ty())));
    }
    for result in op.results() {
        let shaped = result.ty();
        result.retype(flat(shaped), |flat| builder.after(op).cast("vector.shape_cast", flat, shaped));
    }
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn the_op_gets_one_dimension() {
        let source = "func.func @f(%x: vector<2x3xi8>) -> vector<2x3xi8> {
              %r = math.ctlz %x : vector<2x3xi8>
              return %r : vector<2x3xi8>
            }";
        assert_rewrites(&PASS, source, &["math.ctlz %0 : vector<6xi8>", "to vector<2x3xi8>"]);
    }
}
