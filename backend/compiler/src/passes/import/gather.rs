//! Gathers and dynamic slices. The converter casts their indices to `index` before it clamps them, which takes a large
//! one for a small or a negative one. It also refuses them on dynamic sizes.

use super::attributes::field;
use super::operands::{Indices, narrow, replace, signless, signless_type, widen};
use crate::ir::{Builder, Op, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "lower-gather",
    reason: "A gather or a dynamic slice becomes a loop over what it moves. Its start is clamped so that the slice fits.",
    predicate: Predicate::ops(&[
        "stablehlo.gather",
        "stablehlo.dynamic_gather",
        "stablehlo.dynamic_slice",
        "stablehlo.dynamic_update_slice",
    ]),
    stand_in: None,
    action: Action::Rewrite(lower),
};

fn lower<'m>(op: Op<'m>, builder: Builder<'m>) {
    let (whole, ty) = (signless(op.operand(0), builder), signless_type(op.result().ty(), builder));
    let fixed_sizes =
        || op.integers("slice_sizes").into_iter().map(|size| builder.index(size)).collect::<Vec<_>>();
    let starts = |first: usize, slice: &[Value<'m>]| -> Vec<_> {
        let start = |((start, size), &part)| {
            clamped(Indices::new(start, builder).wide(&[], builder), size, part, builder)
        };
        op.operands().skip(first).zip(builder.sizes(whole)).zip(slice).map(start).collect()
    };
    let shifted = |at: &[Value<'m>], starts: &[Value<'m>], inside: Builder<'m>| -> Vec<_> {
        at.iter().zip(starts).map(|(&index, &start)| inside.plus(index, start)).collect()
    };
    let lowered = match op.name() {
        "stablehlo.gather" => gather(op, whole, &fixed_sizes(), builder),
        "stablehlo.dynamic_gather" => {
            gather(op, whole, &Indices::new(op.operand(2), builder).all(builder), builder)
        }
        "stablehlo.dynamic_slice" => {
            let slice = fixed_sizes();
            let starts = starts(1, &slice);
            builder.generate(ty, &slice, |inside, at| inside.element(whole, &shifted(at, &starts, inside)))
        }
        _ => {
            let update = signless(op.operand(1), builder);
            let slice = builder.sizes(update);
            let starts = starts(2, &slice);
            builder.for_each_index(&slice, &[whole], &|inside, at, whole| {
                vec![inside.with_element(whole[0], &shifted(at, &starts, inside), inside.element(update, at))]
            })[0]
        }
    };
    replace(op, vec![lowered], builder);
}

fn clamped<'m>(start: Value<'m>, size: Value<'m>, slice: Value<'m>, builder: Builder<'m>) -> Value<'m> {
    let lowered = builder.binary("arith.minsi", start, widen(builder.minus(size, slice), builder));
    narrow(builder.binary("arith.maxsi", lowered, builder.constant(0, start.ty())), builder)
}

fn gather<'m>(op: Op<'m>, whole: Value<'m>, slice: &[Value<'m>], builder: Builder<'m>) -> Value<'m> {
    let numbers = |name| field(op, "dimension_numbers", name);
    let (offset_dimensions, index_dimension) =
        (numbers("offset_dims"), numbers("index_vector_dim").pop().unwrap_or(0));
    let (indices, bounds, batching) =
        (Indices::new(op.operand(1), builder), builder.sizes(whole), numbers("operand_batching_dims"));
    let kept: Vec<_> = (0..bounds.len())
        .filter(|at| !numbers("collapsed_slice_dims").contains(at) && !batching.contains(at))
        .collect();
    let mut sizes = builder.sizes(op.operand(1));
    if index_dimension < sizes.len() {
        sizes.remove(index_dimension);
    }
    offset_dimensions.iter().zip(&kept).for_each(|(&to, &from)| sizes.insert(to, slice[from]));

    builder.generate(signless_type(op.result().ty(), builder), &sizes, |inside, at| {
        let batch: Vec<_> =
            (0..at.len()).filter(|it| !offset_dimensions.contains(it)).map(|it| at[it]).collect();
        let mut place = vec![inside.index(0); bounds.len()];
        kept.iter().zip(&offset_dimensions).for_each(|(&to, &from)| place[to] = at[from]);
        for (&to, from) in batching.iter().zip(numbers("start_indices_batching_dims")) {
            place[to] = batch[from - usize::from(from > index_dimension)];
        }
        for (part, to) in numbers("start_index_map").into_iter().enumerate() {
            let start = indices.component(&batch, index_dimension, part, inside);
            place[to] = inside.plus(place[to], clamped(start, bounds[to], slice[to], inside));
        }
        inside.element(whole, &place)
    })
}
