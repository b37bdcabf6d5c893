//! Takes StableHLO's values to and from the loops that stand for an op.
//!
//! The converter drops the signs of integer types in its own ops only, so the loops work on signless ones.

use melior::ir::TypeLike;
use mlirplay_values::types::Signedness;

use crate::ir::{Builder, Op, Type, TypeExt, Value};

pub fn is_unsigned(ty: Type) -> bool {
    ty.element().signedness() == Some(Signedness::Unsigned)
}

pub fn signless_type(ty: Type, builder: Builder) -> Type {
    match ty.element().integer_bits() {
        Some(bits) if ty.is_tensor() => builder.dense_tensor(ty, builder.ty(&format!("i{bits}"))),
        _ => ty,
    }
}

pub fn signless<'m>(tensor: Value<'m>, builder: Builder<'m>) -> Value<'m> {
    with_type(tensor, signless_type(tensor.ty(), builder), builder)
}

/// `ty` may have another sign, or know other sizes.
pub fn with_type<'m>(tensor: Value<'m>, ty: Type, builder: Builder<'m>) -> Value<'m> {
    let cast =
        |name, value: Value<'m>, to| if value.ty() == to { value } else { builder.cast(name, value, to) };
    let resized = cast("tensor.cast", tensor, builder.dense_tensor(ty, tensor.ty().element()));
    cast("stablehlo.bitcast_convert", resized, ty)
}

/// The same numbers as `element`s.
pub fn converted<'m>(tensor: Value<'m>, element: Type, builder: Builder<'m>) -> Value<'m> {
    let ty = builder.dense_tensor(tensor.ty(), element);
    if tensor.ty().element() == element { tensor } else { builder.cast("stablehlo.convert", tensor, ty) }
}

/// Erases the op, whose users get these signless values.
pub fn replace<'m>(op: Op<'m>, values: Vec<Value<'m>>, builder: Builder<'m>) {
    let typed =
        values.into_iter().zip(op.results()).map(|(value, result)| with_type(value, result.ty(), builder));
    builder.replace_all(op, typed.collect::<Vec<_>>());
}

/// Moves a region of the op here, and applies it to signless numbers. Those of StableHLO take tensors of rank 0.
pub fn apply_region<'m>(
    op: Op<'m>,
    region: usize,
    numbers: &[Value<'m>],
    builder: Builder<'m>,
) -> Vec<Value<'m>> {
    let pass = |(&number, parameter): (&Value<'m>, Value)| match parameter.ty().is_tensor() {
        true => with_type(builder.boxed(number), parameter.ty(), builder),
        false => number,
    };
    let arguments: Vec<_> = numbers.iter().zip(op.region_arguments(region)).map(pass).collect();
    let take = |result: Value<'m>| {
        if result.ty().is_tensor() { builder.element(signless(result, builder), &[]) } else { result }
    };
    builder.inline_region(op, region, &arguments).into_iter().map(take).collect()
}

/// A tensor of indices or sizes, of any integer type.
#[derive(Clone, Copy)]
pub struct Indices<'m> {
    tensor: Value<'m>,
    is_unsigned: bool,
}

impl<'m> Indices<'m> {
    pub fn new(tensor: Value<'m>, builder: Builder<'m>) -> Self {
        Self { tensor: signless(tensor, builder), is_unsigned: is_unsigned(tensor.ty()) }
    }

    /// As an `i64`, since an `index` may be too narrow to show that it is out of bounds. It leaves room for a sum.
    pub fn wide(self, at: &[Value<'m>], builder: Builder<'m>) -> Value<'m> {
        let (number, i64) = (builder.element(self.tensor, at), builder.ty("i64"));
        match (number.ty().integer_bits(), self.is_unsigned) {
            (None, _) => builder.cast("arith.index_cast", number, i64),
            (Some(64), true) => builder.binary("arith.minui", number, builder.constant(1u64 << 62, i64)),
            (Some(64), false) => number,
            (_, true) => builder.cast("arith.extui", number, i64),
            (_, false) => builder.cast("arith.extsi", number, i64),
        }
    }

    /// One number of the index vector at `batch`, as from [`Self::wide`]. The vectors lie along `dimension`, or are
    /// single numbers if the tensor has no such dimension.
    pub fn component(
        self,
        batch: &[Value<'m>],
        dimension: usize,
        part: usize,
        builder: Builder<'m>,
    ) -> Value<'m> {
        if dimension < self.tensor.ty().sizes().len() {
            self.wide(&inserted(batch, dimension, builder.index(part)), builder)
        } else {
            self.wide(batch, builder)
        }
    }

    /// Each element of a list with a static length.
    pub fn all(self, builder: Builder<'m>) -> Vec<Value<'m>> {
        let count = self.tensor.ty().sizes().first().copied().flatten().unwrap_or(0);
        (0..count).map(|at| narrow(self.wide(&[builder.index(at)], builder), builder)).collect()
    }
}

pub fn widen<'m>(index: Value<'m>, builder: Builder<'m>) -> Value<'m> {
    builder.cast("arith.index_cast", index, builder.ty("i64"))
}

pub fn narrow<'m>(number: Value<'m>, builder: Builder<'m>) -> Value<'m> {
    builder.cast("arith.index_cast", number, builder.ty("index"))
}

/// The indices with one more at `dimension`.
pub fn inserted<'m>(indices: &[Value<'m>], dimension: usize, index: Value<'m>) -> Vec<Value<'m>> {
    [&indices[..dimension], &[index], &indices[dimension..]].concat()
}
