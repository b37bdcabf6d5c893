//! The ops with which `jax.export` spells symbolic sizes. The converter leaves them to IREE's own runtime.

use super::operands::{Indices, converted, replace, signless, signless_type};
use crate::ir::{Builder, CmpiPredicate, Op, Type, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "lower-dynamic-shapes",
    reason: "An op that takes its result's sizes as an operand becomes a loop over those sizes.",
    predicate: Predicate::ops(&[
        "stablehlo.get_dimension_size",
        "stablehlo.dynamic_broadcast_in_dim",
        "stablehlo.dynamic_iota",
        "stablehlo.dynamic_reshape",
        "stablehlo.dynamic_pad",
        "stablehlo.real_dynamic_slice",
        "stablehlo.reverse",
    ])
    .that(|op| op.name() != "stablehlo.reverse" || op.result().ty().sizes().contains(&None)),
    stand_in: None,
    action: Action::Rewrite(lower),
};

fn lower<'m>(op: Op<'m>, builder: Builder<'m>) {
    let (ty, input) = (signless_type(op.result().ty(), builder), signless(op.operand(0), builder));
    let list = |at| Indices::new(op.operand(at), builder).all(builder);
    let as_integer =
        |index, ty, builder: Builder<'m>| builder.cast("arith.index_cast", index, builder.ty(ty));
    let lowered = match op.name() {
        "stablehlo.get_dimension_size" => builder.boxed(as_integer(
            builder.sizes(input)[op.integer("dimension").unwrap_or(0) as usize],
            "i32",
            builder,
        )),
        "stablehlo.dynamic_iota" => {
            let dimension = op.integer("iota_dimension").unwrap_or(0) as usize;
            let counts = builder.dense_tensor(ty, builder.ty("i64"));
            let counts =
                builder.generate(counts, &list(0), |inside, at| as_integer(at[dimension], "i64", inside));
            converted(counts, op.result().ty().element(), builder)
        }
        "stablehlo.dynamic_broadcast_in_dim" => {
            let (sizes, zero, one) = (builder.sizes(input), builder.index(0), builder.index(1));
            builder.generate(ty, &list(1), |inside, at| {
                let source = |(dimension, &size): (i64, &Value<'m>)| {
                    inside.select(inside.compare(CmpiPredicate::Eq, size, one), zero, at[dimension as usize])
                };
                inside.element(
                    input,
                    &op.integers("broadcast_dimensions")
                        .into_iter()
                        .zip(&sizes)
                        .map(source)
                        .collect::<Vec<_>>(),
                )
            })
        }
        "stablehlo.reverse" => {
            let sizes = builder.sizes(input);
            builder.generate(ty, &sizes, |inside, at| {
                let mut from = at.to_vec();
                for dimension in op.integers("dimensions").into_iter().map(|it| it as usize) {
                    from[dimension] =
                        inside.minus(inside.minus(sizes[dimension], inside.index(1)), at[dimension]);
                }
                inside.element(input, &from)
            })
        }
        "stablehlo.dynamic_pad" => padded(
            input,
            builder.element(signless(op.operand(1), builder), &[]),
            [2, 3, 4].map(list),
            ty,
            builder,
        ),
        "stablehlo.dynamic_reshape" => {
            let (old, new) = (builder.sizes(input), list(1));
            builder.generate(ty, &new, |inside, at| inside.element(input, &reshaped(at, &new, &old, inside)))
        }
        _ => {
            let (starts, strides) = (list(1), list(3));
            let size = |((&start, limit), &stride)| {
                builder.binary("arith.ceildivui", builder.minus(limit, start), stride)
            };
            let sizes: Vec<_> = starts.iter().zip(list(2)).zip(&strides).map(size).collect();
            builder.generate(ty, &sizes, |inside, at| {
                let source = |((&index, &start), &stride)| inside.plus(start, inside.times(index, stride));
                inside.element(input, &at.iter().zip(&starts).zip(&strides).map(source).collect::<Vec<_>>())
            })
        }
    };
    replace(op, vec![lowered], builder);
}

fn padded<'m>(
    input: Value<'m>,
    fill: Value<'m>,
    [low, high, interior]: [Vec<Value<'m>>; 3],
    ty: Type,
    builder: Builder<'m>,
) -> Value<'m> {
    let (old, one) = (builder.sizes(input), builder.index(1));
    let size = |d: usize| {
        let gaps = builder.minus(builder.binary("arith.maxui", old[d], one), one);
        builder.plus(builder.plus(old[d], builder.times(gaps, interior[d])), builder.plus(low[d], high[d]))
    };
    let new: Vec<_> = (0..old.len()).map(size).collect();
    builder.for_each_index(&old, &[builder.generate(ty, &new, |_, _| fill)], &|inside, at, result| {
        let place = |d: usize| inside.plus(low[d], inside.times(at[d], inside.plus(interior[d], one)));
        let to: Vec<_> = (0..at.len()).map(place).collect();
        // Negative padding cuts elements off.
        let stays = inside.all(to.iter().zip(&new).map(|(&index, &size)| inside.is_below(index, size)));
        inside.if_else(
            stays,
            |inside| vec![inside.with_element(result[0], &to, inside.element(input, at))],
            result,
        )
    })[0]
}

/// The indices in the sizes `to` of the element that has the same place in row-major order.
fn reshaped<'m>(
    indices: &[Value<'m>],
    from: &[Value<'m>],
    to: &[Value<'m>],
    builder: Builder<'m>,
) -> Vec<Value<'m>> {
    let step = |place, (&index, &size)| builder.plus(builder.times(place, size), index);
    let mut place = indices.iter().zip(from).fold(builder.index(0), step);
    let mut reshaped = Vec::new();
    for &size in to.iter().rev() {
        reshaped.insert(0, builder.binary("arith.remui", place, size));
        place = builder.binary("arith.divui", place, size);
    }
    reshaped
}
