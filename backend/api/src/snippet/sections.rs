//! Holds each section of a compiler's log against the first that runs.

use mlirplay_values::compare::Tolerance;
use mlirplay_values::types::BufferKind;

use super::difference::{Difference, ValueId};
use super::outcome::Outcome;
use crate::event::Status;
use crate::request::RunRequest;

/// A pass may reorder a sum or fuse a product.
const ROUNDING: Tolerance = Tolerance { relative: 1e-5 };

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SectionVerdict {
    /// The others are compared with it.
    First,
    Same,
    /// The first thing that differs.
    Changed(String),
    /// Why it says nothing about the result.
    NotRun(String),
}

/// The client makes the runs, one after another and on one target, so that each is within the server's limits.
pub struct SectionRuns {
    request: RunRequest,
    first: Option<Outcome>,
}

impl SectionRuns {
    pub fn new(mut request: RunRequest) -> Self {
        request.targets.truncate(1);
        request.views.clear();
        Self { request, first: None }
    }

    pub fn request(&self, section: usize) -> RunRequest {
        self.request.clone().with_options(|options| options.section = Some(section as u32))
    }

    pub fn judge(&mut self, outcome: Outcome) -> SectionVerdict {
        let cause = outcome.error().map_or(outcome.status.name(), |error| &error.message).to_owned();
        match (&self.first, outcome.status) {
            (None, Status::Ok) => {
                // A later section has other types, and other functions that could be the default.
                self.request.entry.clone_from(&outcome.entry);
                self.request.args = self.request.args.take().or_else(|| outcome.made_up_args.clone());
                self.first = Some(outcome);
                SectionVerdict::First
            }
            (Some(first), Status::Ok) => difference(first, &outcome)
                .map_or(SectionVerdict::Same, |it| SectionVerdict::Changed(it.to_string())),
            (Some(_), Status::Crashed) => SectionVerdict::Changed(cause),
            _ => SectionVerdict::NotRun(cause),
        }
    }
}

fn difference(first: &Outcome, later: &Outcome) -> Option<Difference> {
    if first.results.len() != later.results.len() {
        return Some(Difference::of_counts("results", first.results.len(), later.results.len()));
    }
    let results =
        first.results.iter().zip(&later.results).enumerate().map(|(at, pair)| (ValueId::Result(at), pair));
    let arguments = first
        .arguments
        .iter()
        .zip(&later.arguments)
        .enumerate()
        .map(|(at, pair)| (ValueId::Argument(at), pair));
    // Bufferization may overwrite what was a tensor.
    let memrefs = arguments.filter(|(_, (value, _))| value.ty.buffer == Some(BufferKind::Memref));
    let mut values = results.chain(memrefs);
    values
        .find_map(|(place, (expected, got))| Difference::of_values(place, expected, got, ROUNDING))
        .or_else(|| Difference::of_output(&first.stdout, &later.stdout, ROUNDING))
}
