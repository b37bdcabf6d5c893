//! `stablehlo.select_and_scatter`, the gradient of max pooling, which the converter refuses.

use super::attributes::numbers_or;
use super::operands::{apply_region, converted, replace, signless, signless_type};
use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "lower-select-and-scatter",
    reason: "It becomes a loop over the windows, each of which adds its source element to the place that it selects.",
    predicate: Predicate::ops(&["stablehlo.select_and_scatter"]),
    stand_in: None,
    action: Action::Rewrite(lower),
};

fn lower<'m>(op: Op<'m>, builder: Builder<'m>) {
    let promoted = |at| signless(converted(op.operand(at), op.result().ty().element(), builder), builder);
    let (operand, source, initial) =
        (signless(op.operand(0), builder), promoted(1), builder.element(promoted(2), &[]));
    let (sizes, rank) = (builder.sizes(operand), operand.ty().sizes().len());
    let window: Vec<_> =
        numbers_or(op, "window_dimensions", 1, rank).into_iter().map(|size| builder.index(size)).collect();
    let (strides, padding) =
        (numbers_or(op, "window_strides", 1, rank), numbers_or(op, "padding", 0, 2 * rank));
    let [no, yes] = [0, 1].map(|truth| builder.constant(truth, builder.ty("i1")));

    // Whether the window at `start` has an element that is no padding, and the indices of the selected one.
    let select = |start: &[Value<'m>], inside: Builder<'m>| {
        inside.for_each_index(&window, &[&[no], start].concat(), &|inside, offsets, selected| {
            let at: Vec<_> =
                start.iter().zip(offsets).map(|(&start, &offset)| inside.plus(start, offset)).collect();
            let is_inside =
                inside.all(at.iter().zip(&sizes).map(|(&index, &size)| inside.is_below(index, size)));
            let consider = |inside: Builder<'m>| {
                let compare = |inside: Builder<'m>| {
                    apply_region(
                        op,
                        0,
                        &[inside.element(operand, &selected[1..]), inside.element(operand, &at)],
                        inside,
                    )
                };
                let stays = inside.if_else(selected[0], compare, &[no])[0];
                [yes]
                    .into_iter()
                    .chain(selected[1..].iter().zip(&at).map(|(&old, &new)| inside.select(stays, old, new)))
                    .collect()
            };
            inside.if_else(is_inside, consider, selected)
        })
    };
    let filled = builder.generate(signless_type(op.result().ty(), builder), &sizes, |_, _| initial);
    let results = builder.for_each_index(&builder.sizes(source), &[filled], &|inside, at, result| {
        let start = |d: usize| {
            inside.minus(inside.times(at[d], inside.index(strides[d])), inside.index(padding[2 * d]))
        };
        let selected = select(&(0..rank).map(start).collect::<Vec<_>>(), inside);
        let scatter = |inside: Builder<'m>| {
            let both = [inside.element(result[0], &selected[1..]), inside.element(source, at)];
            vec![inside.with_element(result[0], &selected[1..], apply_region(op, 1, &both, inside)[0])]
        };
        inside.if_else(selected[0], scatter, result)
    });
    replace(op, results, builder);
}
