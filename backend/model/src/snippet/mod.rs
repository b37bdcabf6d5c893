//! Snippets: a request and what should come of it, in one `.mlir` file that stock tools still read.

mod bless;
mod check;
mod difference;
mod expectation;
mod header;
mod outcome;
mod read;
mod reproduction;
mod share;
#[cfg(test)]
mod tests;
mod unread;
mod write;

pub use bless::Blessing;
pub use difference::{Difference, Place};
pub use expectation::{Claim, Expectation};
pub use header::{HeaderSpan, SnippetError};
pub use outcome::Outcome;
pub use reproduction::Reproduction;
pub use share::{Recording, Share};

use crate::request::RunRequest;

/// The version in the first line of a header. Every earlier one stays readable.
pub const FORMAT_VERSION: u32 = 1;

/// Enough for the last digit of an `f32`, in which the targets' maths libraries differ.
pub const DEFAULT_TOLERANCE: f64 = 1e-6;

/// [`Snippet::parse`] reads the file, and `Display` writes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Snippet {
    pub title: Option<String>,
    pub description: Option<String>,
    /// Its `source` is the file without the header.
    pub request: RunRequest,
    /// How far floats may be from the expected ones, relative to their size.
    pub tolerance: Option<f64>,
    pub expected: Vec<Expectation>,
}

impl Snippet {
    pub fn new(request: RunRequest) -> Self {
        Self { title: None, description: None, request, tolerance: None, expected: Vec::new() }
    }
}
