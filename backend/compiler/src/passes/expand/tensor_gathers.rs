//! `tensor.gather` and `tensor.scatter`, which no stock pass lowers.

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-tensor-gathers",
    reason: "A gather or a scatter on tensors becomes a loop over the elements that it moves.",
    predicate: Predicate::ops(&["tensor.gather", "tensor.scatter"]),
    stand_in: None,
    action: Action::Replace(expand),
};

fn expand<'m>(op: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let indices = op.operands().last().expect("it has operands");
    if op.name() == "tensor.scatter" {
        let (source, dimensions) = (op.operand(0), op.integers("scatter_dims"));
        return builder.for_each_index(&builder.sizes(source), &[op.operand(1)], &|inside, at, whole| {
            vec![inside.with_element(
                whole[0],
                &place(at, whole[0], indices, &dimensions, inside),
                inside.element(source, at),
            )]
        })[0];
    }
    let (whole, ty, dimensions) = (op.operand(0), op.result().ty(), op.integers("gather_dims"));
    let mut sizes = builder.sizes(indices);
    sizes.pop();
    let keeps_units = ty.sizes().len() == sizes.len() + whole.ty().sizes().len();
    for (dimension, size) in (0..).zip(builder.sizes(whole)) {
        sizes.extend(if dimensions.contains(&dimension) {
            keeps_units.then(|| builder.index(1))
        } else {
            Some(size)
        });
    }
    builder.generate(ty, &sizes, |inside, at| {
        inside.element(whole, &place(at, whole, indices, &dimensions, inside))
    })
}

/// Where in `whole` the element of the slices at `at` belongs. The slices may have left out the `dimensions` that
/// `indices` gives.
fn place<'m>(
    at: &[Value<'m>],
    whole: Value,
    indices: Value,
    dimensions: &[i64],
    builder: Builder<'m>,
) -> Vec<Value<'m>> {
    let (slice, within) = at.split_at(indices.ty().sizes().len() - 1);
    let (mut place, keeps_units) = (within.to_vec(), within.len() == whole.ty().sizes().len());
    for (part, &dimension) in dimensions.iter().enumerate() {
        let mut index = builder.element(indices, &[slice, &[builder.index(part)]].concat());
        if index.ty().integer_bits().is_some() {
            index = builder.cast("arith.index_cast", index, builder.ty("index"));
        }
        if keeps_units { place[dimension as usize] = index } else { place.insert(dimension as usize, index) }
    }
    place
}
