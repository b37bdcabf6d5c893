//! What an experienced colleague would say about a name or a spelling that MLIR refuses.

mod characters;
mod names;
mod op_names;
mod passes;
mod rewrites;
mod spellings;

use mlirplay_model::diagnostic::Diagnostic;

use super::mlir::{Module, Place};
use super::report::Report;
pub use passes::repair_pipeline;

/// Adds help and a fix to an error at `place`, and notes on the source's other old spellings.
pub fn explain(
    error: Diagnostic,
    place: Place,
    unverified: Option<&Module>,
    report: &Report,
) -> Vec<Diagnostic> {
    if let Some(explained) = characters::explain(&error, report.source.offset(place), &report.source) {
        return vec![explained];
    }
    spellings::explain(&error, place.line, &report.source)
        .unwrap_or_else(|| vec![names::explain(error, place, unverified, report)])
}
