//! The folder of `vector.multi_reduction` drops the accumulator when no dimension is reduced.

use mlirplay_model::event::Status;

use super::reductions::enclosing_mask;
use crate::compiler::lowering::census::Sign;
use crate::compiler::lowering::{Internal, Lowering};
use crate::compiler::mlir::{Builder, TypeExt, Value};

pub const SIGN: Sign =
    Sign::Where(&["vector.multi_reduction"], |reduction| reduction.integers("reduction_dims").is_empty());

pub static STEP: Internal = Internal {
    name: "reduce-unit-dimension",
    reason: "MLIR drops the accumulator of a reduction over no dimension, so this one gets a dimension of size 1.",
    stand_in: None,
    run: rewrite_all,
};

fn rewrite_all(lowering: &mut Lowering) -> Result<(), Status> {
    for reduction in lowering.find(SIGN) {
        let mask = enclosing_mask(reduction);
        let builder = lowering.before(mask.unwrap_or(reduction));
        for op in [Some(reduction), mask].into_iter().flatten() {
            op.set_operand(0, with_unit_dimension(op.operand(0), builder));
        }
        reduction.set_attribute("reduction_dims", lowering.report.mlir.attribute("array<i64: 0>"));
    }
    Ok(())
}

fn with_unit_dimension(vector: Value, builder: Builder) -> Value {
    let lanes = [builder.ty("vector<1xi1>").lanes(), vector.ty().lanes()].concat();
    builder.cast("vector.broadcast", vector, vector.ty().scalar().vector_of(&lanes))
}
