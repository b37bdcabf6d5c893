//! MLIR lowers a masked load or store as if its elements lay side by side, whatever the memref's last stride.

use mlirplay_model::event::Status;

use crate::compiler::lowering::census::Sign;
use crate::compiler::lowering::{Internal, Lowering};
use crate::compiler::mlir::{Builder, Op, TypeExt, Value};

const ACCESSES: [&str; 4] =
    ["vector.maskedload", "vector.maskedstore", "vector.expandload", "vector.compressstore"];

pub const SIGN: Sign = Sign::Where(&ACCESSES, |access| {
    let last_stride = access.operand(0).ty().strides().and_then(|(_, mut strides)| strides.pop());
    let vector = access.operands().last().expect("the verifier has seen it").ty();
    let has_one_lane = !vector.is_scalable() && vector.shape().and_then(|it| it.sizes) == Some(vec![Some(1)]);
    last_stride.is_some_and(|stride| stride != Some(1)) && vector.lanes().len() == 1 && !has_one_lane
});

pub static STEP: Internal = Internal {
    name: "split-strided-accesses",
    reason: "MLIR's masked accesses ignore the memref's last stride, so each lane is accessed by itself.",
    stand_in: None,
    run: split_all,
};

fn split_all(lowering: &mut Lowering) -> Result<(), Status> {
    for access in lowering.find(SIGN) {
        let loaded = split(access, lowering.before(access));
        match access.results().next() {
            Some(_) => access.replace_with(loaded),
            None => access.erase(),
        }
    }
    Ok(())
}

/// Returns the vector that is loaded, or for a store the one that is stored.
fn split(access: Op, builder: Builder) -> Value {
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
            let constant = |number| builder.constant("arith", number, index.ty());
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
