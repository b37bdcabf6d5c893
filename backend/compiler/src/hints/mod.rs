//! What an experienced colleague would say about a name or a spelling that MLIR refuses.
//!
//! People paste code from older releases and from memory. When the parser or the pass registry rejects something, these
//! modules look for the nearest name, or for the old spelling in their tables. Where the rewrite is mechanical, the
//! diagnostic carries it as a fix, which only the user applies.

mod characters;
mod copying;
mod names;
mod old_tosa;
mod op_names;
mod passes;
mod printing;
mod rewrites;
mod spellings;
mod tiling;

use mlirplay_api::diagnostic::Diagnostic;

use crate::ir::{Module, SourceLocation};
use crate::report::Report;
use crate::source::SourceText;

pub use names::export_advice;
pub use passes::repair_pipeline;

/// Adds help and a fix to an error at `place`, and notes on the source's other old spellings.
pub fn explain(
    error: Diagnostic,
    location: SourceLocation,
    unverified: Option<&Module>,
    report: &Report,
) -> Vec<Diagnostic> {
    let explained = copying::explain(&error, &report.source)
        .or_else(|| characters::explain(&error, report.source.offset(location), &report.source))
        .or_else(|| printing::explain(&error))
        .or_else(|| tiling::explain(&error))
        .or_else(|| old_tosa::explain(&error, location.line, &report.source));
    if let Some(explained) = explained {
        return vec![explained];
    }
    // An op that lacks its end is reported at the next token.
    let unfinished = || {
        let before = report.source.text[..report.source.offset(location)].trim_end();
        let end =
            Some(report.source.position_at(before.len())).filter(|_| error.message.contains("expected"))?;
        spellings::explain(&error.clone().at(end), end.line, &report.source)
    };
    spellings::explain(&error, location.line, &report.source)
        .or_else(unfinished)
        .unwrap_or_else(|| vec![names::explain(error, location, unverified, report)])
}

/// For an error of the converter's, which the other hints know nothing about.
pub fn explain_copying(error: Diagnostic, source: &SourceText) -> Diagnostic {
    copying::explain(&error, source).unwrap_or(error)
}
