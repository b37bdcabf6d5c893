//! `math.isinf` and `math.isnormal`, which no stock pass lowers.

use mlirplay_values::encoding::Encoding;

use crate::ir::{Builder, CmpfPredicate, Op, Type, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-float-classes",
    reason: "math.isinf and math.isnormal become comparisons of a number's magnitude.",
    predicate: Predicate::ops(&["math.isinf", "math.isnormal"]),
    stand_in: None,
    action: Action::Replace(expand),
};

fn expand<'m>(op: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let own = op.operand(0).ty().scalar();
    let element = if own.float_bits() < Some(32) { builder.ty("f32") } else { own };
    let number = builder.convert_float(op.operand(0), element);
    let magnitude = builder.cast("math.absf", number, number.ty());
    let infinity = builder.float(f64::INFINITY, number.ty());
    if op.name() == "math.isinf" {
        return builder.compare_floats(CmpfPredicate::Oeq, magnitude, infinity);
    }
    let is_finite = builder.compare_floats(CmpfPredicate::Olt, magnitude, infinity);
    let smallest = smallest_normal(own, number.ty(), builder);
    builder.binary("arith.andi", is_finite, builder.compare_floats(CmpfPredicate::Oge, magnitude, smallest))
}

/// The smallest normal number of `own`, as a constant of type `ty`.
fn smallest_normal(own: Type, ty: Type, builder: Builder) -> Value {
    match (Encoding::named(&own.to_string()), own.float_bits()) {
        (Some(format), _) => builder.float(2f64.powi(i32::from(!format.is_scale()) - format.bias), ty),
        // An f64 cannot hold these, so they are given by their bits.
        (None, Some(80)) => builder.constant(format_args!("{:#x}", 3_u128 << 63), ty),
        (None, Some(128)) => builder.constant(format_args!("{:#x}", 1_u128 << 112), ty),
        // tf32 has the exponents of f32.
        (None, _) => builder.float(f32::MIN_POSITIVE.into(), ty),
    }
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn a_normal_number_lies_between_two_bounds() {
        let source = "func.func @f(%x: f16) -> i1 {
              %r = math.isnormal %x : f16
              return %r : i1
            }";
        assert_rewrites(&PASS, source, &["math.absf", "cmpf olt", "6.10351563E-5", "cmpf oge"]);
    }
}
