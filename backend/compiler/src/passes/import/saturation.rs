//! StableHLO does not say what a float becomes that no integer of the type is near. The converter makes it poison.

use crate::ir::{Builder, CmpfPredicate, Op, TypeExt, Value};
use crate::passes::{Lowering, Predicate};

/// As in XLA, such a float becomes the nearest integer, and a NaN becomes 0.
pub fn saturate_all(lowering: &Lowering) {
    let conversions = Predicate::ops(&["arith.fptosi", "arith.fptoui"])
        .that(|op| op.result().ty().integer_bits().is_some_and(|bits| bits <= 64));
    for op in conversions.find(lowering) {
        let builder = lowering.builder(op);
        builder.replace(op, saturate(op, builder));
    }
}

fn saturate<'m>(op: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let (integer, mut float) = (op.result().ty(), op.operand(0));
    if float.ty().float_bits() < Some(32) {
        float = builder.convert_float(float, builder.ty("f32"));
    }
    let bits = integer.integer_bits().expect("it was found so");
    let (lowest, end): (i128, i128) =
        if op.name() == "arith.fptosi" { (-1 << (bits - 1), 1 << (bits - 1)) } else { (0, 1 << bits) };
    let compare = |predicate, bound: i128| {
        builder.compare_floats(predicate, float, builder.float(bound as f64, float.ty()))
    };
    let fits = builder.all([compare(CmpfPredicate::Oge, lowest), compare(CmpfPredicate::Olt, end)]);
    let converted =
        builder.cast(op.name(), builder.select(fits, float, builder.float(0.0, float.ty())), integer);
    let raised =
        builder.select(compare(CmpfPredicate::Olt, lowest), builder.constant(lowest, integer), converted);
    builder.select(compare(CmpfPredicate::Oge, end), builder.constant(end - 1, integer), raised)
}
