//! Runs a lowering that MLIR offers only as transform ops.

use crate::failure::Failure;
use crate::ir::Module;
use crate::passes::Lowering;

pub fn apply(lowering: &mut Lowering, script: &str) -> Result<(), Failure> {
    let script = Module::parse(lowering.report.mlir.context, script, "script").expect("the script parses");
    lowering.report.require(lowering.module.transform(&script), "a transform failed")
}
