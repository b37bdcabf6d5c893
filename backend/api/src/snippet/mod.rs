//! Snippets: a request and what should come of it, in one `.mlir` file that stock tools still read.
//!
//! The request and the expectations are comment lines of `key: value` at the top of the file. Examples, lessons, most
//! tests and the download of a share all have this format. An [`Outcome`] is what one variant of a run came to, and is
//! checked against the expectations, or compared with another outcome.

mod bless;
mod caller;
mod check;
mod difference;
mod expectation;
mod file;
mod header;
mod outcome;
mod read;
mod reproduction;
mod sections;
mod share;
#[cfg(test)]
mod tests;
mod unread;
mod words;
mod write;

pub use bless::Blessing;
pub use difference::{Difference, ValueId};
pub use expectation::{Claim, Expectation};
pub use file::{DEFAULT_TOLERANCE, Snippet};
pub use header::FORMAT_VERSION;
pub use header::{HeaderSpan, SnippetError};
pub use outcome::Outcome;
pub use reproduction::Reproduction;
pub use sections::{SectionRuns, SectionVerdict};
pub use share::{Recording, Share};
pub use words::ALL_IN_VERSION_1;
