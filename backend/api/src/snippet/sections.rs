//! Holds each section of a compiler's log against the first that runs.

use mlirplay_values::arguments::made_up;
use mlirplay_values::compare::Tolerance;
use mlirplay_values::signature::Function;
use mlirplay_values::types::{BufferKind, Slot};

use super::difference::{Difference, ValueId};
use super::outcome::Outcome;
use crate::event::Status;
use crate::request::{InspectRequest, Inspection, RunRequest};

/// A pass may reorder a sum or fuse a product.
const ROUNDING: Tolerance = Tolerance { relative: 1e-5 };

/// For every constant that the user has not given, so that their order does not matter.
const CONSTANT: &str = "random(1)";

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
    /// It names the entry, and has the arguments that are the function's own.
    request: RunRequest,
    /// What the user gave for the constants without data. Passes reorder those.
    constants: Option<Vec<(Slot, String)>>,
    first: Option<Outcome>,
}

impl SectionRuns {
    /// `function` is the one that the request would call.
    pub fn new(mut request: RunRequest, function: &Function) -> Self {
        request.targets.truncate(1);
        request.views.clear();
        request.entry = Some(function.name.clone());
        let own = function.arguments.iter().filter(|slot| slot.origin.is_none()).count();
        let given = request.args.as_mut().filter(|args| args.len() > own).map(|args| args.split_off(own));
        let constants = given.map(|texts| function.arguments[own..].iter().cloned().zip(texts).collect());
        request.args.get_or_insert_with(|| made_up(function)[..own].to_vec());
        Self { request, constants, first: None }
    }

    pub fn inspection(&self, section: usize) -> InspectRequest {
        InspectRequest { section: Some(section as u32), ..(&self.request).into() }
    }

    /// `inspected` is the answer to [`Self::inspection`].
    pub fn request(&self, section: usize, inspected: &Inspection) -> Result<RunRequest, SectionVerdict> {
        let mut request = self.request.clone().with_options(|options| options.section = Some(section as u32));
        let function = inspected.function(request.entry.as_deref());
        for slot in
            function.iter().flat_map(|function| &function.arguments).filter(|slot| slot.origin.is_some())
        {
            let unknown = || SectionVerdict::NotRun(format!("it is unclear which argument is {}", slot.name));
            request.args.get_or_insert_default().push(self.constant(slot).ok_or_else(unknown)?);
        }
        Ok(request)
    }

    /// A constant is known again by its name, or as the only one of its shape.
    fn constant(&self, slot: &Slot) -> Option<String> {
        let Some(given) = &self.constants else { return Some(CONSTANT.to_owned()) };
        let shape = |slot: &Slot| {
            slot.ty.numeric().map(|(element, buffer)| (element.clone(), buffer.map(|it| it.shape.clone())))
        };
        let mut alike = given.iter().filter(|(other, _)| shape(other) == shape(slot));
        let named = alike.clone().find(|(other, _)| other.key.is_some() && other.key == slot.key);
        Some(named.or_else(|| alike.next().filter(|_| alike.next().is_none()))?.1.clone())
    }

    pub fn judge(&mut self, outcome: Outcome) -> SectionVerdict {
        let cause = outcome.error().map_or(outcome.status.name(), |error| &error.message).to_owned();
        match (&self.first, outcome.status) {
            (None, Status::Ok) => {
                self.first = Some(outcome);
                SectionVerdict::First
            }
            (Some(first), Status::Ok) => {
                difference(first, &outcome, self.request.args.as_ref().map_or(0, Vec::len))
                    .map_or(SectionVerdict::Same, |it| SectionVerdict::Changed(it.to_string()))
            }
            (Some(_), Status::Crashed) => SectionVerdict::Changed(cause),
            _ => SectionVerdict::NotRun(cause),
        }
    }
}

/// The first `own` arguments are the function's own.
fn difference(first: &Outcome, later: &Outcome, own: usize) -> Option<Difference> {
    if first.results.len() != later.results.len() {
        return Some(Difference::of_counts("results", first.results.len(), later.results.len()));
    }
    let results =
        first.results.iter().zip(&later.results).enumerate().map(|(at, pair)| (ValueId::Result(at), pair));
    let arguments = first
        .arguments
        .iter()
        .zip(&later.arguments)
        .take(own)
        .enumerate()
        .map(|(at, pair)| (ValueId::Argument(at), pair));
    // Bufferization may overwrite what was a tensor.
    let memrefs = arguments.filter(|(_, (value, _))| value.ty.buffer == Some(BufferKind::Memref));
    let mut values = results.chain(memrefs);
    values
        .find_map(|(place, (expected, got))| Difference::of_values(place, expected, got, ROUNDING))
        .or_else(|| Difference::of_output(&first.stdout, &later.stdout, ROUNDING))
}
