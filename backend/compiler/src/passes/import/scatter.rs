//! Scatters. The converter refuses some, and in the others writes out of bounds where StableHLO drops the update.

use super::attributes::field;
use super::operands::{Indices, apply_region, converted, narrow, replace, signless, widen};
use crate::ir::{Builder, CmpiPredicate, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "lower-scatter",
    reason: "A scatter becomes a loop over its updates. StableHLO drops those that are out of bounds.",
    predicate: Predicate::ops(&["stablehlo.scatter", "tm_tensor.scatter"]),
    stand_in: None,
    action: Action::Rewrite(|op, builder| {
        if op.dialect() == "stablehlo" { of_stablehlo(op, builder) } else { of_torch(op, builder) }
    }),
};

fn of_stablehlo<'m>(op: Op<'m>, builder: Builder<'m>) {
    let numbers = |name| field(op, "scatter_dimension_numbers", name);
    let (window_dimensions, index_dimension) =
        (numbers("update_window_dims"), numbers("index_vector_dim").pop().unwrap_or(0));
    let batching = numbers("input_batching_dims");
    let count = op.results().count();
    // The region may compute in a wider type than the operands have.
    let from = |first: usize| -> Vec<_> {
        let promoted =
            |(at, result): (usize, Value)| converted(op.operand(first + at), result.ty().element(), builder);
        op.results().enumerate().map(|result| signless(promoted(result), builder)).collect()
    };
    let (inputs, updates, indices) = (from(0), from(count + 1), Indices::new(op.operand(count), builder));
    let bounds: Vec<_> = builder.sizes(inputs[0]).into_iter().map(|size| widen(size, builder)).collect();

    let destination = |update: &[Value<'m>], inside: Builder<'m>| {
        let scattered: Vec<_> =
            (0..update.len()).filter(|at| !window_dimensions.contains(at)).map(|at| update[at]).collect();
        let mut place = vec![inside.constant(0, inside.ty("i64")); bounds.len()];
        let windowed = (0..bounds.len())
            .filter(|at| !numbers("inserted_window_dims").contains(at) && !batching.contains(at));
        windowed.zip(&window_dimensions).for_each(|(to, &from)| place[to] = widen(update[from], inside));
        for (&to, from) in batching.iter().zip(numbers("scatter_indices_batching_dims")) {
            place[to] = widen(scattered[from - usize::from(from > index_dimension)], inside);
        }
        for (part, to) in numbers("scatter_dims_to_operand_dims").into_iter().enumerate() {
            place[to] = inside.plus(place[to], indices.component(&scattered, index_dimension, part, inside));
        }
        place
    };
    let results = builder.for_each_index(&builder.sizes(updates[0]), &inputs, &|inside, update, tensors| {
        let place = destination(update, inside);
        let is_inside =
            inside.all(place.iter().zip(&bounds).map(|(&index, &bound)| inside.is_below(index, bound)));
        let combine = |inside: Builder<'m>| {
            let at: Vec<_> = place.iter().map(|&index| narrow(index, inside)).collect();
            let old = tensors.iter().map(|&tensor| inside.element(tensor, &at));
            let both: Vec<_> =
                old.chain(updates.iter().map(|&tensor| inside.element(tensor, update))).collect();
            let new = apply_region(op, 0, &both, inside);
            tensors
                .iter()
                .zip(new)
                .map(|(&tensor, element)| inside.with_element(tensor, &at, element))
                .collect()
        };
        inside.if_else(is_inside, combine, tensors)
    });
    replace(op, results, builder);
}

/// A negative index counts from the end. One out of bounds is an error in PyTorch, and here a fault that a checked run reports.
fn of_torch<'m>(op: Op<'m>, builder: Builder<'m>) {
    let (updates, indices, original) = (op.operand(0), Indices::new(op.operand(1), builder), op.operand(2));
    let sizes = builder.sizes(original);
    let results = builder.for_each_index(&builder.sizes(updates), &[original], &|inside, update, tensors| {
        let mut at = vec![inside.index(0); original.ty().sizes().len() + 1 - update.len()];
        at.extend(&update[1..]);
        for (part, to) in op.integers("dimension_map").into_iter().enumerate() {
            let start = narrow(indices.wide(&[update[0], inside.index(part)], inside), inside);
            let is_from_end = inside.compare(CmpiPredicate::Slt, start, inside.index(0));
            let start = inside.select(is_from_end, inside.plus(start, sizes[to as usize]), start);
            at[to as usize] = inside.plus(at[to as usize], start);
        }
        let both = [inside.element(updates, update), inside.element(tensors[0], &at)];
        vec![inside.with_element(tensors[0], &at, apply_region(op, 0, &both, inside)[0])]
    });
    replace(op, results, builder);
}
