//! The folder of `vector.multi_reduction` drops the accumulator when no dimension is reduced.
//!
//! Upstream: <https://github.com/llvm/llvm-project/issues/129415>, whose fix <https://github.com/llvm/llvm-project/pull/188983> drops it at every rank.

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::vectors::enclosing_mask;
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "reduce-unit-dimension",
    reason: "MLIR drops the accumulator of a reduction over no dimension, so this one gets a dimension of size 1.",
    predicate: Predicate::ops(&["vector.multi_reduction"])
        .that(|reduction| reduction.integers("reduction_dims").is_empty()),
    stand_in: None,
    action: Action::Rewrite(rewrite),
};

fn rewrite(reduction: Op, builder: Builder) {
    let mask = enclosing_mask(reduction);
    let builder = builder.before(mask.unwrap_or(reduction));
    for op in [Some(reduction), mask].into_iter().flatten() {
        op.set_operand(0, with_unit_dimension(op.operand(0), builder));
    }
    reduction.set_attribute("reduction_dims", builder.i64_array([0]));
}

fn with_unit_dimension<'m>(vector: Value<'m>, builder: Builder<'m>) -> Value<'m> {
    let lanes = [builder.ty("vector<1xi1>").lanes(), vector.ty().lanes()].concat();
    builder.cast("vector.broadcast", vector, vector.ty().scalar().vector_of(&lanes))
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn it_reduces_a_new_dimension() {
        let source = "func.func @f(%x: vector<2xf32>) -> vector<2xf32> {
              %r = vector.multi_reduction <add>, %x, %x [] : vector<2xf32> to vector<2xf32>
              return %r : vector<2xf32>
            }";
        assert_rewrites(&PASS, source, &["vector.broadcast", "[0] : vector<1x2xf32>"]);
    }
}
