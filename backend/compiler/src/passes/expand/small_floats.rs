//! No processor computes on floats under 16 bits, so each op computes in `f32` and its result is rounded.

use crate::ir::{Builder, Op, Type, TypeExt};
use crate::passes::vectors::enclosing_mask;
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "widen-small-floats",
    reason: "No CPU computes on floats this small: they are widened to f32, and stored as integers.",
    predicate: Predicate::types(Type::has_small_floats).that(computes),
    stand_in: Some(
        "arith-emulate-unsupported-floats{source-types=f4E2M1FN,f6E2M3FN,f6E3M2FN,f8E3M4,f8E4M3,f8E4M3FN,f8E4M3FNUZ,\
         f8E5M2,f8E5M2FNUZ,f8E8M0FNU target-type=f32},math-extend-to-supported-types{extra-types=f16,bf16 target-type=f32}",
    ),
    action: Action::Rewrite(widen),
};

/// Whether the op looks at its numbers. All others move their bits, or are conversions, which have a step of their own.
fn computes(op: Op) -> bool {
    match op.name().split_once('.') {
        Some(("arith", name)) => {
            !["bitcast", "constant", "extf", "select", "sitofp", "truncf", "uitofp"].contains(&name)
        }
        Some(("vector", name)) => {
            ["contract", "fma", "multi_reduction", "outerproduct", "reduction", "scan"].contains(&name)
        }
        Some((dialect, _)) => dialect == "math",
        None => false,
    }
}

fn widen(op: Op, builder: Builder) {
    // A `vector.mask` holds exactly one op, so the conversions go around it.
    let outermost = enclosing_mask(op).unwrap_or(op);
    let (before, after) = (builder.before(outermost), builder.after(outermost));
    for (at, operand) in op.operands().enumerate().filter(|(_, operand)| operand.ty().has_small_floats()) {
        op.set_operand(at, before.convert_float(operand, before.ty("f32")));
    }
    for (inner, outer) in
        op.results().zip(outermost.results()).filter(|(inner, _)| inner.ty().has_small_floats())
    {
        let (small, wide) = (inner.ty().scalar(), inner.ty().with_element(before.ty("f32")));
        inner.set_type(wide);
        outer.retype(wide, |result| after.convert_float(result, small));
    }
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_ignores, assert_rewrites};

    #[test]
    fn a_sum_is_computed_in_f32_and_rounded() {
        let source = "func.func @f(%x: f8E5M2, %y: f8E5M2) -> f8E5M2 {
              %r = arith.addf %x, %y : f8E5M2
              return %r : f8E5M2
            }";
        assert_rewrites(&PASS, source, &["arith.extf", "arith.addf", ": f32", "arith.truncf"]);
    }

    #[test]
    fn moving_bits_needs_no_arithmetic() {
        let source = "func.func @f(%x: f8E5M2) -> i8 {
              %r = arith.bitcast %x : f8E5M2 to i8
              return %r : i8
            }";
        assert_ignores(&PASS, source);
    }
}
