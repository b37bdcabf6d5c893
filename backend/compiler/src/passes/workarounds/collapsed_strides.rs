//! A collapsed dimension takes the stride of its last part whose size is not 1. `expand-strided-metadata` skips only
//! the parts whose size is 1 in the type, and so misreads a column whose width turns out to be 1 at run time.
//!
//! Upstream: <https://github.com/llvm/llvm-project/issues/61158>

use crate::ir::{Builder, CmpiPredicate, Op, TypeExt, Value};
use crate::passes::views::reinterpret;
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-collapsed-strides",
    reason: "A dimension whose size is 1 at run time has no say in the stride of a collapsed one, which MLIR forgets.",
    predicate: Predicate::ops(&["memref.collapse_shape"]).that(|collapse| {
        let source = collapse.operand(0).ty();
        let has_dynamic_size =
            source.shape().and_then(|shape| shape.sizes).is_some_and(|sizes| sizes.contains(&None));
        let has_dynamic_stride =
            collapse.result().ty().strides().is_some_and(|(_, strides)| strides.contains(&None));
        has_dynamic_size && has_dynamic_stride && !source.has_identity_layout()
    }),
    stand_in: None,
    action: Action::Rewrite(replace),
};

fn replace(collapse: Op, builder: Builder) {
    if let Some(view) = expand(collapse, builder) {
        builder.replace(collapse, view);
    }
}

/// How many dimensions of the source each one of the result stands for. MLIR prints the groups as `[[0, 1], [2]]`.
fn group_lengths(collapse: Op) -> Option<Vec<usize>> {
    let groups = collapse.attribute("reassociation")?.to_string();
    Some(groups.split("],").map(|group| group.split(',').count()).collect())
}

fn expand<'m>(collapse: Op<'m>, builder: Builder<'m>) -> Option<Value<'m>> {
    let (source, result, index) = (collapse.operand(0), collapse.result().ty(), builder.ty("index"));
    let rank = source.ty().shape()?.sizes?.len();
    let metadata = builder.strided_metadata(source);
    let mut parts = metadata[2..2 + rank].iter().copied().zip(metadata[2 + rank..].iter().copied());
    let one = builder.constant(1, index);
    let merge = |(outer_size, outer_stride), (size, stride)| {
        let is_unit = builder.compare(CmpiPredicate::Eq, size, one);
        (builder.binary("arith.muli", outer_size, size), builder.select(is_unit, outer_stride, stride))
    };
    let merged = group_lengths(collapse)?.into_iter().map(|length| parts.by_ref().take(length).reduce(merge));
    let (sizes, strides): (Vec<Value>, Vec<Value>) = merged.collect::<Option<_>>()?;
    reinterpret(builder, metadata[0], result, metadata[1], sizes, strides)
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn the_stride_is_chosen_at_run_time() {
        let source = "func.func @f(%m: memref<?x?xf32, strided<[?, 1]>>) -> memref<?xf32, strided<[?]>> {
              %r = memref.collapse_shape %m [[0, 1]]
                : memref<?x?xf32, strided<[?, 1]>> into memref<?xf32, strided<[?]>>
              return %r : memref<?xf32, strided<[?]>>
            }";
        assert_rewrites(&PASS, source, &["arith.select", "memref.reinterpret_cast"]);
    }
}
