//! Tests that an op's output shares no memory with its inputs, and that no two of its elements are one.
//!
//! Otherwise the result depends on the order of the loops, and on when each sum is stored.

use mlirplay_interpreter::OVERLAP_TEST;

use super::nest::Nest;
use super::tiles::bytes;
use crate::ir::{Builder, CmpiPredicate, Op, TypeExt, Value};

/// No two elements of their result are one element of their operand.
const RESHAPES: [&str; 4] =
    ["memref.cast", "memref.collapse_shape", "memref.expand_shape", "memref.transpose"];
const ALLOCATIONS: [&str; 2] = ["memref.alloc", "memref.alloca"];

/// What must hold at run time. It is empty if the ops that made the operands tell.
pub fn conditions<'m>(nest: &Nest<'m>, builder: Builder<'m>) -> Vec<Value<'m>> {
    let output = nest.output().buffer;
    let mut conditions =
        if has_distinct_elements(output) { Vec::new() } else { strides_nest(output, builder) };
    let mut written = None;
    for input in nest.inputs().iter().filter(|input| !are_separate(root(input.buffer), root(output))) {
        let [start, end] = *written.get_or_insert_with(|| byte_range(output, builder));
        let [first, last] = byte_range(input.buffer, builder);
        let is_before = |end, start| builder.compare(CmpiPredicate::Ule, end, start);
        conditions.push(builder.binary("arith.ori", is_before(last, start), is_before(end, first)));
    }
    conditions
}

/// The memref itself, the one that it is a view of, and so on.
fn origins<'m>(memref: Value<'m>, is_view: fn(Op) -> bool) -> impl Iterator<Item = Value<'m>> {
    std::iter::successors(Some(memref), move |it| Some(it.definition().filter(|&op| is_view(op))?.operand(0)))
}

fn root(memref: Value) -> Value {
    origins(memref, |op| RESHAPES.contains(&op.name()) || op.name() == "memref.subview")
        .last()
        .unwrap_or(memref)
}

fn has_distinct_elements(memref: Value) -> bool {
    origins(memref, |op| {
        RESHAPES.contains(&op.name())
            || op.name() == "memref.subview" && op.integers("static_strides").iter().all(|&step| step > 0)
    })
    .any(|it| it.ty().strides().is_some() && it.ty().has_identity_layout())
}

/// What a function allocates is neither another of its allocations, nor a global, nor an argument.
fn are_separate(a: Value, b: Value) -> bool {
    let is_allocation = |it: Value| it.definition().is_some_and(|op| ALLOCATIONS.contains(&op.name()));
    let is_other_memory = |allocation: Value, other: Value| match other.definition() {
        Some(op) => is_allocation(other) || op.name() == "memref.get_global",
        None => allocation
            .definition()
            .into_iter()
            .flat_map(Op::ancestors)
            .any(|op| op.name() == "func.func" && op.arguments().contains(&other)),
    };
    a != b && (is_allocation(a) && is_other_memory(a, b) || is_allocation(b) && is_other_memory(b, a))
}

/// Each dimension's size, its stride, and how far its last element is from its first.
fn dimensions<'m>(metadata: &[Value<'m>], builder: Builder<'m>) -> Vec<[Value<'m>; 3]> {
    let ((sizes, strides), one) = (metadata[2..].split_at(metadata.len() / 2 - 1), builder.index(1));
    sizes
        .iter()
        .zip(strides)
        .map(|(&size, &stride)| [size, stride, builder.times(builder.minus(size, one), stride)])
        .collect()
}

/// The address of its lowest byte, and of the one past its highest.
fn byte_range<'m>(memref: Value<'m>, builder: Builder<'m>) -> [Value<'m>; 2] {
    let mark = [(OVERLAP_TEST, builder.attribute("unit"))];
    let address =
        builder.value("memref.extract_aligned_pointer_as_index", &[memref], builder.ty("index"), &mark);
    let (sizes, element) = (memref.ty().sizes(), bytes(memref.ty().element()));
    if memref.ty().has_identity_layout() {
        let fixed = builder
            .index(sizes.iter().flatten().fold(element, |length, &size| length.wrapping_mul(size)) as i64);
        let dynamic = (0..sizes.len()).filter(|&at| sizes[at].is_none());
        return [
            address,
            builder.plus(
                address,
                dynamic.fold(fixed, |length, at| builder.times(length, builder.dim(memref, at))),
            ),
        ];
    }
    let (metadata, zero, element) =
        (builder.strided_metadata(memref), builder.index(0), builder.index(element));
    let dimensions = dimensions(&metadata, builder);
    let extreme = |choose: &str| {
        let reaches = dimensions.iter().map(|&[.., reach]| builder.binary(choose, reach, zero));
        builder
            .plus(address, builder.times(reaches.fold(metadata[1], |sum, it| builder.plus(sum, it)), element))
    };
    [extreme("arith.minsi"), builder.plus(extreme("arith.maxsi"), element)]
}

/// Each stride of a dimension with several elements must step over all that the strides up to it can reach.
fn strides_nest<'m>(memref: Value<'m>, builder: Builder<'m>) -> Vec<Value<'m>> {
    let zero = builder.index(0);
    let magnitude = |it| builder.binary("arith.maxsi", it, builder.minus(zero, it));
    let dimensions = dimensions(&builder.strided_metadata(memref), builder);
    let dimensions: Vec<_> = dimensions.into_iter().map(|it| it.map(magnitude)).collect();
    let steps_over = |(at, &[size, stride, _]): (usize, &[Value<'m>; 3])| {
        let others = dimensions.iter().enumerate().filter(|&(other, _)| other != at);
        let inner = others
            .map(|(_, &[_, other, reach])| builder.select(builder.is_below(stride, other), zero, reach));
        let reach = inner.fold(zero, |sum, it| builder.plus(sum, it));
        builder.binary("arith.ori", builder.is_below(reach, stride), builder.is_below(size, builder.index(2)))
    };
    dimensions.iter().enumerate().map(steps_over).collect()
}
