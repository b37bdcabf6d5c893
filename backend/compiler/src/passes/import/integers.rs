//! Arithmetic that the converter gets wrong on integers. It adds booleans modulo 2, and looks at six bits of an exponent.

use super::operands::{is_unsigned, replace, signless};
use crate::ir::{Builder, CmpiPredicate, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "mend-integer-ops",
    reason: "A sum of booleans is their `or`, and an integer power takes one squaring for each bit of its exponent.",
    predicate: Predicate::ops(&["stablehlo.add", "stablehlo.power"]).that(|op| {
        op.result()
            .ty()
            .element()
            .integer_bits()
            .is_some_and(|bits| (bits == 1) == (op.name() == "stablehlo.add"))
    }),
    stand_in: None,
    action: Action::Rewrite(mend),
};

fn mend<'m>(op: Op<'m>, builder: Builder<'m>) {
    if op.name() == "stablehlo.add" {
        return builder.replace(
            op,
            builder.value("stablehlo.or", &[op.operand(0), op.operand(1)], op.result().ty(), &[]),
        );
    }
    let ([bases, exponents], is_signed) =
        ([0, 1].map(|at| signless(op.operand(at), builder)), !is_unsigned(op.result().ty()));
    let powers = builder.generate(bases.ty(), &builder.sizes(bases), |inside, at| {
        power(inside.element(bases, at), inside.element(exponents, at), is_signed, inside)
    });
    replace(op, vec![powers], builder);
}

fn power<'m>(base: Value<'m>, exponent: Value<'m>, is_signed: bool, builder: Builder<'m>) -> Value<'m> {
    let [zero, one] = [0, 1].map(|number| builder.constant(number, base.ty()));
    let bits = [0, base.ty().integer_bits().expect("it was found so")].map(|number| builder.index(number));
    let power = builder.for_range(bits, &[one, base, exponent], |inside, _, carried| {
        let &[power, square, rest] = carried else { unreachable!("the loop carries three") };
        let is_odd = inside.compare(CmpiPredicate::Ne, inside.binary("arith.andi", rest, one), zero);
        vec![
            inside.select(is_odd, inside.times(power, square), power),
            inside.times(square, square),
            inside.binary("arith.shrui", rest, one),
        ]
    })[0];
    if !is_signed {
        return power;
    }
    // With a negative exponent, only the powers of 1 and -1 are whole.
    let is_fraction = [
        builder.compare(CmpiPredicate::Slt, exponent, zero),
        builder.compare(CmpiPredicate::Ugt, builder.plus(base, one), builder.plus(one, one)),
    ];
    builder.select(builder.all(is_fraction), zero, power)
}
