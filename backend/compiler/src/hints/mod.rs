//! What an experienced colleague would say about a name or a spelling that MLIR refuses.
//!
//! People paste code from older releases and from memory. When the parser or the pass registry rejects something, these
//! modules look for the nearest name, or for the old spelling in their tables. Where the rewrite is mechanical, the
//! diagnostic carries it as a fix, which only the user applies.

mod characters;
mod names;
mod op_names;
mod passes;
mod rewrites;
mod spellings;

use mlirplay_api::diagnostic::Diagnostic;

use crate::ir::{Module, SourceLocation};
use crate::report::Report;

pub use passes::repair_pipeline;

/// Adds help and a fix to an error at `place`, and notes on the source's other old spellings.
pub fn explain(
    error: Diagnostic,
    location: SourceLocation,
    unverified: Option<&Module>,
    report: &Report,
) -> Vec<Diagnostic> {
    if let Some(explained) = characters::explain(&error, report.source.offset(location), &report.source) {
        return vec![explained];
    }
    spellings::explain(&error, location.line, &report.source)
        .unwrap_or_else(|| vec![names::explain(error, location, unverified, report)])
}
