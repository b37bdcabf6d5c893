//! What a snippet file holds.

use super::expectation::Expectation;
use crate::request::RunRequest;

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
