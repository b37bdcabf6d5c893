//! Mends what the converter makes of torch ops for special numbers: its maxima skip a NaN, its reciprocal refuses 0,
//! and its floor division rounds the quotient first.

use crate::ir::{Builder, CmpfPredicate, Op, Value};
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
    for floor in Predicate::ops(&["math.floor"]).find(lowering) {
        let written = floor.location().map_or("", |at| lowering.report.source.operator_name_at(at));
        let divides = ["torch.aten.floor_divide", "torch.aten.div"].iter().any(|it| written.starts_with(it));
        if let Some(division) =
            floor.operand(0).definition().filter(|it| divides && it.name() == "arith.divf")
        {
            let builder = lowering.builder(floor);
            builder.replace(floor, floored_quotient(division, builder));
        }
    }
}

/// As in Python, it agrees with the remainder: `1 // 0.1` is 9, though `1 / 0.1` rounds to 10.
fn floored_quotient<'m>(division: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let (dividend, divisor, quotient) = (division.operand(0), division.operand(1), division.result());
    let [zero, one] = [0.0, 1.0].map(|number| builder.float(number, quotient.ty()));
    let rest = builder.binary("arith.remf", dividend, divisor);
    let nearly_whole = builder.arithmetic("div", builder.minus(dividend, rest), divisor);
    let truncated = builder.cast("math.roundeven", nearly_whole, quotient.ty());
    let signed_rest = builder.times(rest, builder.binary("math.copysign", one, divisor));
    let is_too_high = builder.compare_floats(CmpfPredicate::Olt, signed_rest, zero);
    let floored = builder.minus(truncated, builder.select(is_too_high, one, zero));
    let is_by_zero = builder.compare_floats(CmpfPredicate::Oeq, divisor, zero);
    builder.select(is_by_zero, quotient, builder.binary("math.copysign", floored, quotient))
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
