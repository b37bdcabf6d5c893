//! `arith.scaling_extf` and `arith.scaling_truncf`, as ops whose conversions the next passes round correctly.

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-scaled-conversions",
    reason: "A scaled conversion becomes conversions and a product or a quotient.",
    predicate: Predicate::ops(&["arith.scaling_extf", "arith.scaling_truncf"]),
    stand_in: Some("arith-expand"),
    action: Action::Replace(expand),
};

fn expand<'m>(op: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let (number, result) = (op.operand(0), op.result().ty());
    let scale = builder.convert_float(op.operand(1), builder.ty("f8E8M0FNU"));
    if op.name() == "arith.scaling_extf" {
        let [number, scale] = [number, scale].map(|value| builder.convert_float(value, result.scalar()));
        return builder.binary("arith.mulf", number, scale);
    }
    let quotient = builder.binary("arith.divf", number, builder.convert_float(scale, number.ty().scalar()));
    let rounding = op.attribute("roundingmode").map(|mode| ("roundingmode", mode));
    builder.value("arith.truncf", &[quotient], result, rounding.as_slice())
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn a_scaled_truncation_divides_first() {
        let source = "func.func @f(%x: f32, %s: f8E8M0FNU) -> f4E2M1FN {
              %r = arith.scaling_truncf %x, %s : f32, f8E8M0FNU to f4E2M1FN
              return %r : f4E2M1FN
            }";
        assert_rewrites(&PASS, source, &["arith.extf", "arith.divf", "arith.truncf"]);
    }
}
