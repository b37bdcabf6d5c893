//! Reads how a function is called from the code that the lowering has made of it.

use mlirplay_api::diagnostic::{Diagnostic, Position};
use mlirplay_api::pipeline;
use mlirplay_targets::Target;
use mlirplay_values::signature::{Function, Signature};

use crate::entry::boundary;
use crate::failure::Failure;
use crate::llvm;
use crate::passes::Lowered;

/// `compiled` is the function of `bufferized`'s name, unless the pipeline has removed it.
pub fn signature(
    written: &Function,
    bufferized: Function,
    compiled: Option<llvm::Value>,
    lowered: &Lowered,
    target: Target,
) -> Result<Signature, Failure> {
    boundary::check(written, &bufferized).map_err(Failure::unsupported)?;
    let passes = pipeline::parse(&lowered.stock_pipeline).unwrap_or_default();
    let index_bits = passes
        .iter()
        .filter_map(|pass| pass.option("index-bitwidth")?.parse::<u64>().ok())
        .find(|&bits| bits >= 8);
    let abi =
        compiled.and_then(|it| llvm::detect_abi(it, &bufferized, target, index_bits.map(|bits| bits / 8)));
    let abi = abi.ok_or_else(|| {
        let message = match compiled {
            Some(_) => format!(
                "the pipeline gave @{} parameters or results that its types do not explain",
                written.name
            ),
            None => format!("the pipeline removed @{}", written.name),
        };
        Failure::compile_error(
            Diagnostic::error(message).at(Position { line: written.line.max(1), column: 1 }),
        )
    })?;
    Ok(boundary::signature(written, bufferized, abi))
}
