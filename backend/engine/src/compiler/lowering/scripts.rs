//! Lowerings that MLIR offers only as transform ops.

use mlirplay_model::event::Status;

use super::{Internal, Lowering};
use crate::compiler::mlir::Module;

pub static PACKING: Internal = Internal {
    name: "lower-pack-unpack",
    reason: "Packing cannot be bufferized. `transform.structured.lower_pack` and `lower_unpack` turn it into \
             padding, reshapes and transposes.",
    stand_in: None,
    run: |lowering| apply(lowering, include_str!("scripts/packing.mlir")),
};

pub static SOFTMAX: Internal = Internal {
    name: "decompose-softmax",
    reason: "linalg.softmax has no loops of its own. `transform.structured.decompose_interface` turns it into \
             generic ops.",
    stand_in: None,
    run: |lowering| apply(lowering, include_str!("scripts/softmax.mlir")),
};

fn apply(lowering: &mut Lowering, script: &str) -> Result<(), Status> {
    let script = Module::parse(lowering.report.mlir.context, script, "script").expect("the script parses");
    if lowering.module.transform(&script) {
        Ok(())
    } else {
        Err(lowering.report.relay_failure("a transform failed"))
    }
}
