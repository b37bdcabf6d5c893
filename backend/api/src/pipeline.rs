//! Pass pipelines as people paste them. They are read as data, and never given to a shell.

mod brackets;
mod error;
mod flags;
mod pass;
mod reproducer;
mod run_line;
#[cfg(test)]
mod tests;
mod textual;
mod typography;

use typography::without_typography;

pub use error::PipelineError;
pub use pass::{Pass, spell};
pub use reproducer::reproducer_pipeline;
pub use run_line::run_line;

/// Reads `builtin.module(…)`, what may stand inside it, `mlir-opt` flags, or a whole command line.
pub fn parse(text: &str) -> Result<Vec<Pass>, PipelineError> {
    let text = run_line(text).unwrap_or_else(|| without_typography(text));
    let text = text.trim().trim_start_matches("$ ");
    if flags::is_command_line(text) { flags::parse(text) } else { textual::parse(text) }
}

/// Of one pass, without its options and the ops that it is nested in.
pub fn pass_name(pass: &str) -> String {
    parse(pass).ok().and_then(|mut passes| passes.pop()).map_or(pass.to_owned(), |it| it.name)
}
