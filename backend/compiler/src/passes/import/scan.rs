//! `tm_tensor.scan`, which torch-mlir makes of `cumsum` and `cumprod`.

use super::attributes::flag;
use super::operands::{apply_region, inserted};
use crate::ir::{Builder, CmpiPredicate, Op};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "lower-scan",
    reason: "A scan becomes a loop that carries each row's total.",
    predicate: Predicate::ops(&["tm_tensor.scan"]),
    stand_in: None,
    action: Action::Rewrite(lower),
};

fn lower<'m>(op: Op<'m>, builder: Builder<'m>) {
    let (input, dimension) = (op.operand(0), op.integer("dimension").unwrap_or(0) as usize);
    let mut rows = builder.sizes(input);
    let length = rows.remove(dimension);
    let results = builder.for_each_index(&rows, &[op.operand(1), op.operand(2)], &|inside, row, outputs| {
        let zero = inside.index(0);
        let element = |index, inside: Builder<'m>| inside.element(input, &inserted(row, dimension, index));
        let scanned = inside.for_range(
            [zero, length],
            &[outputs[0], inside.element(outputs[1], row)],
            |inside, index, carried| {
                // An exclusive scan starts with its accumulator, and is one element behind.
                let (first, lag) =
                    if flag(op, "inclusive") { (element(zero, inside), 0) } else { (carried[1], 1) };
                let combine = |inside: Builder<'m>| {
                    apply_region(
                        op,
                        0,
                        &[carried[1], element(inside.minus(index, inside.index(lag)), inside)],
                        inside,
                    )
                };
                let total =
                    inside.if_else(inside.compare(CmpiPredicate::Ne, index, zero), combine, &[first])[0];
                vec![inside.with_element(carried[0], &inserted(row, dimension, index), total), total]
            },
        );
        vec![scanned[0], inside.with_element(outputs[1], row, scanned[1])]
    });
    builder.replace_all(op, results);
}
