//! The converter sums products in the type of the result, and extends every integer operand as a signed one. So 512
//! products of `bf16` lose nearly all digits, and `ui8` operands turn negative.

use super::operands::converted;
use crate::ir::{Builder, Op, Type, TypeExt};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "widen-accumulators",
    reason: "A dot product or a convolution gets operands of the type that it sums in, which for small floats is f32.",
    predicate: Predicate::ops(&[
        "stablehlo.dot_general",
        "stablehlo.dot",
        "stablehlo.einsum",
        "stablehlo.convolution",
        "stablehlo.dynamic_conv",
    ])
    .that(|op| {
        let result = op.result().ty().element();
        is_small_float(result)
            || result.integer_bits() == Some(1)
            || op.operands().take(2).any(|it| it.ty().element() != result)
    }),
    stand_in: None,
    action: Action::Rewrite(widen),
};

fn is_small_float(ty: Type) -> bool {
    ty.float_bits().is_some_and(|bits| bits < 32)
}

fn widen<'m>(op: Op<'m>, builder: Builder<'m>) {
    let result = op.result().ty().element();
    let widest_float =
        op.operands().take(2).map(|it| it.ty().element()).chain([result]).max_by_key(|ty| ty.float_bits());
    let accumulator = match widest_float.filter(|_| result.float_bits().is_some()) {
        Some(float) if is_small_float(float) => builder.ty("f32"),
        Some(float) => float,
        // A sum of booleans is true if it counts any.
        None if result.integer_bits() == Some(1) => builder.ty("i32"),
        None => result,
    };
    (0..2).for_each(|at| op.set_operand(at, converted(op.operand(at), accumulator, builder)));
    op.result().retype(builder.dense_tensor(op.result().ty(), accumulator), |sum| {
        converted(sum, result, builder.after(op))
    });
}
