//! Views each operand with one dimension for each loop that it follows, in the kernel's order.
//!
//! That is a matter of strides, and copies nothing. It transposes what was transposed, and turns the windows of a
//! convolution into dimensions of their own, whose elements overlap.

use super::kernel::{self, Kernel, Operand, Role, dimensions, spell};
use super::mapping::Mapping;
use super::nest::{Access, Loop, Nest};
use crate::ir::{Builder, LinearIndex, TypeExt, Value};
use crate::passes::views::reinterpret;

pub fn kernel(nest: &Nest, mapping: &Mapping, builder: Builder) -> Kernel {
    let operand = |(access, &is_packed): (&Access, &bool)| {
        let loops = (0..mapping.loops.len()).filter(|&at| access.follows(mapping.loops[at].0)).collect();
        let (followed, own) = (followed(access, mapping), access.buffer.ty());
        let view = || {
            let strides: Vec<_> = followed.iter().map(|it| spell(access.stride(it))).collect();
            let (sizes, offset) = (dimensions(followed.iter().map(|it| it.size)), spell(access.offset()));
            builder.ty(&format!(
                "memref<{sizes}{}, strided<[{}], offset: {offset}>>",
                own.element(),
                strides.join(", ")
            ))
        };
        Operand { ty: if is_in_order(access, &followed) { own } else { view() }, loops, is_packed }
    };
    let describe = |&(it, role): &(&Loop, Role)| kernel::Loop {
        role,
        size: it.size,
        likely_size: it.likely_size(),
        is_window: it.slides && it.is_reduction,
    };
    let positions: Vec<_> = nest.accesses.iter().map(|access| access.position).collect();
    Kernel {
        loops: mapping.loops.iter().map(describe).collect(),
        operands: nest.accesses.iter().zip(&mapping.packs).map(operand).collect(),
        scalars: nest.body.scalars().into_iter().map(Value::ty).collect(),
        body: nest.body.text(&positions, mapping.is_dot()),
    }
}

fn followed<'n, 'm>(access: &Access, mapping: &Mapping<'n, 'm>) -> Vec<&'n Loop<'m>> {
    mapping.loops.iter().map(|&(it, _)| it).filter(|it| access.follows(it)).collect()
}

/// Whether the operand is its own view.
fn is_in_order(access: &Access, followed: &[&Loop]) -> bool {
    access.indices.iter().map(LinearIndex::as_loop).eq(followed.iter().map(|it| Some(it.at)))
        && access.buffer.ty().sizes().into_iter().eq(followed.iter().map(|it| it.size))
}

pub fn size<'m>(of: &Loop<'m>, builder: Builder<'m>) -> Value<'m> {
    of.size.map_or_else(|| builder.dim(of.bounds[0].0, of.bounds[0].1), |size| builder.index(size))
}

pub fn build<'m>(
    access: &Access<'m>,
    operand: &Operand,
    mapping: &Mapping<'_, 'm>,
    builder: Builder<'m>,
) -> Value<'m> {
    let followed = followed(access, mapping);
    if is_in_order(access, &followed) {
        return access.buffer;
    }
    let metadata = builder.strided_metadata(access.buffer);
    let strides = &metadata[2 + access.indices.len()..];
    let distance = |start: Option<Value<'m>>, steps: &dyn Fn(&LinearIndex) -> i64| {
        let terms = access.indices.iter().map(steps).zip(strides).filter(|&(steps, _)| steps != 0);
        let terms = terms.map(
            |(steps, &stride)| if steps == 1 { stride } else { builder.times(builder.index(steps), stride) },
        );
        start
            .into_iter()
            .chain(terms)
            .reduce(|sum, term| builder.plus(sum, term))
            .expect("an index follows the loop")
    };
    // What the view's type fixes needs no value.
    let unused = metadata[1];
    let offset =
        access.offset().map_or_else(|| distance(Some(metadata[1]), &|index| index.constant), |_| unused);
    let sizes = followed.iter().map(|it| it.size.map_or_else(|| size(it, builder), |_| unused));
    let strides = followed.iter().map(|it| {
        access.stride(it).map_or_else(|| distance(None, &|index| index.factors[it.at]), |_| unused)
    });
    reinterpret(builder, metadata[0], operand.ty, offset, sizes.collect(), strides.collect())
        .expect("the view has strides")
}
