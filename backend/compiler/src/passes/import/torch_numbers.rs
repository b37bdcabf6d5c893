//! Mends what the converter makes of torch ops for special numbers: its maxima skip a NaN, and its reciprocal refuses 0.

use crate::ir::{CmpfPredicate, Op};
use crate::passes::{Lowering, Predicate};

pub fn mend_all(lowering: &Lowering) {
    for comparison in Predicate::ops(&["arith.cmpf"]).that(chooses_extremum).find(lowering) {
        let builder = lowering.builder(comparison).after(comparison);
        let is =
            |predicate, at| builder.compare_floats(predicate, comparison.operand(at), comparison.operand(at));
        let is_first_nan = builder.all([is(CmpfPredicate::Uno, 0), is(CmpfPredicate::Ord, 1)]);
        comparison.result().retype(is_first_nan.ty(), |wins| builder.binary("arith.ori", wins, is_first_nan));
    }
    let refuses_zero = Predicate::ops(&["cf.assert"])
        .that(|op| op.text("msg").as_deref() == Some("unimplemented: tensor with zero element"));
    refuses_zero.find(lowering).into_iter().for_each(|assertion| lowering.module.erase(assertion));
}

/// Whether it selects one of the numbers that it compares, or the index of the one that a maximum takes.
fn chooses_extremum(comparison: Op) -> bool {
    let is_strict = [CmpfPredicate::Ogt, CmpfPredicate::Olt]
        .into_iter()
        .any(|it| comparison.integer("predicate") == Some(it as i64));
    let takes_both = |(user, _): (Op, usize)| match user.name() {
        "arith.select" => user.operands().eq([comparison.result()].into_iter().chain(comparison.operands())),
        "arith.maximumf" | "arith.minimumf" => user.operands().eq(comparison.operands()),
        _ => false,
    };
    is_strict && comparison.operand(0).uses().into_iter().any(takes_both)
}
