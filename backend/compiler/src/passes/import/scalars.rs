//! StableHLO's numbers are tensors of rank 0, and the converter keeps them so. In a loop, each would be an allocation.

use melior::ir::TypeLike;

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::{Lowering, Predicate};

pub fn unbox_all(lowering: &Lowering) {
    let on_boxes = Predicate::ops(&["linalg.generic", "linalg.map", "tensor.extract"])
        .that(|op| op.operands().all(|it| it.ty().is_ranked_tensor() && it.ty().sizes().is_empty()));
    on_boxes.find(lowering).into_iter().for_each(|op| unbox(op, lowering.builder(op)));
}

fn unbox<'m>(op: Op<'m>, builder: Builder<'m>) {
    let operands: Vec<_> = op.operands().collect();
    if op.name() == "tensor.extract" {
        let Some(number) = boxed_number(operands[0]) else { return };
        builder.replace(op, number);
    } else if op.attribute("iterator_types").is_none_or(|loops| loops.to_string() == "[]") {
        // An output that the body ignores has no number yet.
        let number = |(tensor, parameter): (&Value<'m>, Value<'m>)| match parameter.uses().is_empty() {
            true => parameter,
            false => boxed_number(*tensor).unwrap_or_else(|| builder.element(*tensor, &[])),
        };
        let numbers: Vec<_> = operands.iter().zip(op.arguments()).map(number).collect();
        let results: Vec<_> =
            builder.inline_region(op, 0, &numbers).into_iter().map(|it| builder.boxed(it)).collect();
        builder.replace_all(op, results);
    }
    let is_dead = |it: &Op| {
        ["tensor.from_elements", "tensor.empty"].contains(&it.name())
            && it.parent().is_some()
            && it.result().uses().is_empty()
    };
    operands.into_iter().filter_map(Value::definition).filter(is_dead).for_each(|dead| builder.erase(dead));
}

fn boxed_number(tensor: Value) -> Option<Value> {
    tensor.definition().filter(|op| op.name() == "tensor.from_elements").map(|op| op.operand(0))
}
