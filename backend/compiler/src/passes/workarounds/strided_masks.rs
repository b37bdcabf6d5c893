//! MLIR lowers a masked load or store as if its elements lay side by side, whatever the memref's last stride.
//!
//! Upstream: <https://github.com/llvm/llvm-project/pull/216485>, which has the verifier refuse such strides.

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "split-strided-accesses",
    reason: "MLIR's masked accesses ignore the memref's last stride, so each lane is accessed by itself.",
    predicate: Predicate::ops(&ACCESSES).that(|access| {
        let last_stride = access.operand(0).ty().strides().and_then(|(_, mut strides)| strides.pop());
        let vector = access.operands().last().expect("the verifier has seen it").ty();
        let has_one_lane =
            !vector.is_scalable() && vector.shape().and_then(|it| it.sizes) == Some(vec![Some(1)]);
        last_stride.is_some_and(|stride| stride != Some(1)) && vector.lanes().len() == 1 && !has_one_lane
    }),
    stand_in: None,
    action: Action::Rewrite(replace),
};

const ACCESSES: [&str; 4] =
    ["vector.maskedload", "vector.maskedstore", "vector.expandload", "vector.compressstore"];

fn replace(access: Op, builder: Builder) {
    let loaded = split(access, builder);
    match access.results().next() {
        Some(_) => builder.replace(access, loaded),
        None => builder.erase(access),
    }
}

/// Returns the vector that is loaded, or for a store the one that is stored.
fn split<'m>(access: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let operands: Vec<Value> = access.operands().collect();
    let [ref row @ .., start, mask, vector] = operands[..] else { unreachable!("the memref has a stride") };
    let is_load = access.results().next().is_some();
    // These two move on in memory only after a lane that is on.
    let is_compact = matches!(access.name(), "vector.expandload" | "vector.compressstore");
    let [_, result] =
        builder.for_each_lane(vector.ty(), [start, vector], |builder, lane, [index, vector]| {
            let single = |scalar: Value| {
                builder.cast("vector.broadcast", scalar, builder.ty(&format!("vector<1x{}>", scalar.ty())))
            };
            let (is_on, element) =
                (builder.extract_lane(mask, lane), single(builder.extract_lane(vector, lane)));
            let operands = [row, &[index, single(is_on), element]].concat();
            let constant = |number| builder.constant(number, index.ty());
            let vector = if is_load {
                let loaded = builder.value("vector.maskedload", &operands, element.ty(), &[]);
                builder.insert_lane(builder.extract_lane(loaded, constant(0)), vector, lane)
            } else {
                builder.op("vector.maskedstore", &operands, &[], &[]);
                vector
            };
            let step = if is_compact { builder.select(is_on, constant(1), constant(0)) } else { constant(1) };
            [builder.binary("arith.addi", index, step), vector]
        });
    result
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn each_lane_is_loaded_by_itself() {
        let source = "func.func @f(%m: memref<4xf32, strided<[3]>>, %i: index, %on: vector<4xi1>, %v: vector<4xf32>) -> vector<4xf32> {
              %r = vector.maskedload %m[%i], %on, %v
                : memref<4xf32, strided<[3]>>, vector<4xi1>, vector<4xf32> into vector<4xf32>
              return %r : vector<4xf32>
            }";
        assert_rewrites(&PASS, source, &["scf.for", "into vector<1xf32>"]);
    }
}
