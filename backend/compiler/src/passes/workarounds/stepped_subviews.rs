//! To find the dimensions that a subview drops, MLIR compares the strides of its two types, and forgets the steps. With
//! a step other than 1 it may find none that fit, and `expand-strided-metadata` then crashes.
//!
//! Upstream: no report is known. The fault is in or near
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Dialect/MemRef/IR/MemRefOps.cpp>

use crate::ir::{Builder, DYNAMIC, Op, TypeExt, Value};
use crate::passes::views::reinterpret;
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-stepped-subviews",
    reason: "MLIR cannot tell which dimensions a subview drops if it has steps, so its layout is worked out here.",
    predicate: Predicate::ops(&["memref.subview"]).that(|view| {
        let steps = view.integers("static_strides");
        steps.iter().any(|&step| step != 1)
            && view.result().ty().strides().is_some_and(|(_, kept)| kept.len() < steps.len())
    }),
    stand_in: None,
    action: Action::Replace(expand),
};

fn expand<'m>(view: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let (index, result, mut operands) = (builder.ty("index"), view.result().ty(), view.operands().skip(1));
    let [offsets, sizes, steps] = ["static_offsets", "static_sizes", "static_strides"].map(|name| {
        let value =
            |fixed| if fixed == DYNAMIC { operands.next() } else { Some(builder.constant(fixed, index)) };
        view.integers(name).into_iter().filter_map(value).collect::<Vec<_>>()
    });
    let metadata = builder.strided_metadata(view.operand(0));
    let strides = &metadata[2 + sizes.len()..];
    let times = |a, b| builder.binary("arith.muli", a, b);
    let offset = offsets
        .iter()
        .zip(strides)
        .fold(metadata[1], |sum, (&at, &stride)| builder.binary("arith.addi", sum, times(at, stride)));

    // Whichever dimension of size 1 is kept, its stride is never multiplied by anything but 0.
    let (mut wanted, fixed_sizes) = (
        result.shape().and_then(|it| it.sizes).unwrap_or_default().into_iter().peekable(),
        view.integers("static_sizes"),
    );
    let kept = (0..sizes.len())
        .filter(|&at| wanted.next_if(|&size| fixed_sizes[at] != 1 || size == Some(1)).is_some());
    let (sizes, strides) = kept.map(|at| (sizes[at], times(strides[at], steps[at]))).unzip();
    reinterpret(builder, metadata[0], result, offset, sizes, strides).expect("the result is a strided memref")
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn the_view_becomes_a_cast() {
        let source = "func.func @f(%m: memref<4x3xf32>, %i: index) -> memref<2xf32, strided<[2], offset: ?>> {
              %r = memref.subview %m[%i, 0] [1, 2] [2, 2] : memref<4x3xf32> to memref<2xf32, strided<[2], offset: ?>>
              return %r : memref<2xf32, strided<[2], offset: ?>>
            }";
        assert_rewrites(&PASS, source, &["memref.reinterpret_cast", "sizes: [2], strides: [2]"]);
    }
}
