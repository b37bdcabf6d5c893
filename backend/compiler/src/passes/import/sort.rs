//! Sorts. The converter's is a bubble sort that swaps equal elements, which changes the ties of `top_k`.

use super::operands::{apply_region, inserted, replace, signless};
use crate::ir::{Builder, CmpfPredicate, CmpiPredicate, Op, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "lower-sort",
    reason: "A sort becomes a stable merge sort of each row's indices.",
    predicate: Predicate::ops(&["stablehlo.sort", "tm_tensor.sort"]),
    stand_in: None,
    action: Action::Rewrite(lower),
};

fn lower<'m>(op: Op<'m>, builder: Builder<'m>) {
    let inputs: Vec<_> = op.operands().map(|input| signless(input, builder)).collect();
    let all_sizes = builder.sizes(inputs[0]);
    let dimension = op.integer("dimension").unwrap_or(-1).rem_euclid(all_sizes.len() as i64) as usize;
    let mut rows = all_sizes.clone();
    let length = rows.remove(dimension);
    let empty: Vec<_> = inputs.iter().map(|input| builder.empty(input.ty(), &all_sizes)).collect();
    let results = builder.for_each_index(&rows, &empty, &|inside, row, outputs| {
        let element =
            |input, index, inside: Builder<'m>| inside.element(input, &inserted(row, dimension, index));
        let (orders, last) = merge_sort(length, inside, &|earlier, later, inside| {
            let pairs =
                inputs.iter().map(|&input| [earlier, later].map(|index| element(input, index, inside)));
            overtakes(op, pairs.collect(), inside)
        });
        inside.for_range([inside.index(0), length], outputs, |inside, index, outputs| {
            let (from, to) = (inside.element(orders, &[last, index]), inserted(row, dimension, index));
            outputs
                .iter()
                .zip(&inputs)
                .map(|(&output, &input)| inside.with_element(output, &to, element(input, from, inside)))
                .collect()
        })
    });
    replace(op, results, builder);
}

/// Whether the second element of the pairs has to go before the first.
fn overtakes<'m>(op: Op<'m>, mut pairs: Vec<[Value<'m>; 2]>, builder: Builder<'m>) -> Value<'m> {
    if op.dialect() == "stablehlo" {
        pairs.iter_mut().for_each(|pair| pair.reverse());
        return apply_region(op, 0, pairs.as_flattened(), builder)[0];
    }
    // This region says whether the two are in order. To PyTorch a NaN is the greatest number, which it does not know.
    let predicate = op
        .children()
        .first()
        .filter(|first| first.name() == "arith.cmpf")
        .and_then(|it| it.integer("predicate"));
    let greater =
        [CmpfPredicate::Oge, CmpfPredicate::Ole].into_iter().position(|it| Some(it as i64) == predicate);
    let mut are_in_order = apply_region(op, 0, pairs.as_flattened(), builder)[0];
    if let Some(number) = greater.map(|side| pairs[0][side]) {
        are_in_order = builder.binary(
            "arith.ori",
            are_in_order,
            builder.compare_floats(CmpfPredicate::Uno, number, number),
        );
    }
    builder.binary("arith.xori", are_in_order, builder.constant(1, are_in_order.ty()))
}

type Comparison<'a, 'm> = &'a dyn Fn(Value<'m>, Value<'m>, Builder<'m>) -> Value<'m>;

/// Sorts the indices below `length`. Each pass merges runs from one row of a tensor into its other row. Returns that
/// tensor, and the row that was written last.
fn merge_sort<'m>(
    length: Value<'m>,
    builder: Builder<'m>,
    overtakes: Comparison<'_, 'm>,
) -> (Value<'m>, Value<'m>) {
    let [zero, one, two] = [0, 1, 2].map(|number| builder.index(number));
    let orders = builder.generate(builder.ty("tensor<2x?xindex>"), &[two, length], |_, at| at[1]);
    // As many as the greatest index has bits.
    let greatest = builder.minus(builder.binary("arith.maxui", length, one), one);
    let greatest = builder.cast("arith.index_castui", greatest, builder.ty("i64"));
    let spare_bits =
        builder.cast("arith.index_castui", builder.cast("math.ctlz", greatest, greatest.ty()), zero.ty());
    let passes = builder.minus(builder.index(64), spare_bits);

    let sorted = builder.for_range([zero, passes], &[orders], |inside, pass, orders| {
        let (run, from) = (inside.binary("arith.shli", one, pass), inside.binary("arith.andi", pass, one));
        let (both_runs, to) = (inside.plus(run, run), inside.minus(one, from));
        let merged = inside.for_range([zero, length], &[orders[0], zero, zero], |inside, at, carried| {
            let start = inside.minus(at, inside.binary("arith.andi", at, inside.minus(both_runs, one)));
            let [middle, end] =
                [run, both_runs].map(|size| inside.binary("arith.minui", inside.plus(start, size), length));
            let is_first = inside.compare(CmpiPredicate::Eq, at, start);
            let [left, right] =
                [inside.select(is_first, start, carried[1]), inside.select(is_first, middle, carried[2])];
            let (has_left, has_right) = (inside.is_below(left, middle), inside.is_below(right, end));
            let index = |place, inside: Builder<'m>| inside.element(carried[0], &[from, place]);
            let compare = |inside| vec![overtakes(index(left, inside), index(right, inside), inside)];
            let takes_right = inside.if_else(inside.all([has_left, has_right]), compare, &[has_right])[0];
            vec![
                inside.with_element(
                    carried[0],
                    &[to, at],
                    index(inside.select(takes_right, right, left), inside),
                ),
                inside.select(takes_right, left, inside.plus(left, one)),
                inside.select(takes_right, inside.plus(right, one), right),
            ]
        });
        vec![merged[0]]
    });
    (sorted[0], builder.binary("arith.andi", passes, one))
}
