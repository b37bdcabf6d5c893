//! The pipeline that MLIR writes into the reproducer of a crash or a failed pass.

/// As a resource, in `{-# external_resources: { mlir_reproducer: { pipeline: "…" } } #-}`, or in the comment that old
/// releases start the file with.
pub fn reproducer_pipeline(source: &str) -> Option<String> {
    let resource = || {
        let quoted = source.rsplit_once("mlir_reproducer:")?.1.split_once("pipeline:")?.1.trim_start();
        let text = quoted.strip_prefix('"')?.split_once('"')?.0;
        Some(text.replace("\\22", "\"").replace("\\\\", "\\"))
    };
    let comment = || {
        let line = source.trim_start_matches('\u{feff}').trim_start().lines().next()?;
        Some(line.strip_prefix("// configuration:")?.trim().to_owned())
    };
    resource().or_else(comment)
}
