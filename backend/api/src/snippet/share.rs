//! A shared request, with what the server's own run of it gave.

use mlirplay_targets::Target;
use mlirplay_values::value::Value;
use serde::{Deserialize, Serialize};

use super::file::Snippet;
use super::{Outcome, Reproduction};
use crate::event::Status;
use crate::request::RunRequest;
use crate::verification::Reference;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Share {
    #[serde(flatten)]
    pub request: RunRequest,
    pub recorded: Recording,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Recording {
    pub toolchain: String,
    /// A target has none if it timed out, since load may have been the cause, or if the server failed it.
    pub outcomes: Vec<Outcome>,
}

/// The quotes and the comma around an element in JSON.
const ELEMENT_OVERHEAD: usize = 3;
/// For one target. A digest formats every element, and nothing can cancel that.
const MOST_DIGESTED: usize = 1 << 22;

impl Recording {
    /// Keeps about `budget` bytes of values, output and diagnostics, and marks what it cuts.
    pub fn new(toolchain: String, mut outcomes: Vec<Outcome>, budget: usize) -> Self {
        outcomes.retain(|outcome| !matches!(outcome.status, Status::Timeout | Status::InternalError));
        outcomes.sort_by_key(|outcome| outcome.target);
        let share = budget / outcomes.len().max(1);
        outcomes.iter_mut().for_each(|outcome| shorten(outcome, share));
        Self { toolchain, outcomes }
    }

    pub fn on(&self, target: Target) -> Option<&Outcome> {
        self.outcomes.iter().find(|outcome| outcome.target == target)
    }

    /// How a later run compares with this one. `None` if nothing is recorded for its target.
    pub fn reproduction(&self, fresh: &Outcome) -> Option<Reproduction> {
        Some(self.on(fresh.target)?.reproduction(fresh))
    }
}

/// Spends the budget on what a reader wants first. Results leave a quarter of it to the output.
fn shorten(outcome: &mut Outcome, mut budget: usize) {
    let mut affords = |bytes: usize| budget.checked_sub(bytes).map(|left| budget = left).is_some();
    let json_bytes = |diagnostic| serde_json::to_vec(diagnostic).map_or(usize::MAX, |json| json.len());
    let kept = outcome.diagnostics.iter().take_while(|&diagnostic| affords(json_bytes(diagnostic))).count();
    outcome.diagnostics.truncate(kept);

    if let Some(Reference { results, arguments, stdout }) = &mut outcome.reference {
        budget /= 2;
        shorten_values(results.iter_mut().chain(arguments), stdout, budget);
    }
    let values = outcome.results.iter_mut().chain(&mut outcome.arguments);
    outcome.output_cut |= shorten_values(values, &mut outcome.stdout, budget);
}

/// Returns whether the output was cut.
fn shorten_values<'v>(
    values: impl Iterator<Item = &'v mut Value>,
    stdout: &mut String,
    mut budget: usize,
) -> bool {
    let reserved = stdout.len().min(budget / 4);
    budget -= reserved;
    let mut digestible = MOST_DIGESTED;
    for value in values {
        let mut affords = |bytes: usize| budget.checked_sub(bytes).map(|left| budget = left).is_some();
        let kept = value.elements.iter().take_while(|text| affords(text.len() + ELEMENT_OVERHEAD)).count();
        if kept < value.elements.len() {
            if let Some(left) = digestible.checked_sub(value.elements.len()) {
                (digestible, value.digest) = (left, value.whole_digest());
            }
            value.cut = true;
            value.elements.truncate(kept);
        }
    }

    let room = budget + reserved;
    let is_cut = stdout.len() > room;
    stdout.truncate(stdout.floor_char_boundary(room));
    is_cut
}

impl Share {
    /// The snippet that expects what was recorded.
    pub fn snippet(&self) -> Snippet {
        let mut snippet = Snippet::new(self.request.clone());
        snippet.expect(&self.recorded.outcomes);
        snippet
    }
}
