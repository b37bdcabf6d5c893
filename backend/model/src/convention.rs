//! How a call crosses the boundary: its signature at every level, its bytes, who owns what, and callers.
//!
//! Slots are numbered through the arguments and then the results, so one number marks a value everywhere.

mod callers;
mod heap;
mod levels;
mod memory;
mod ownership;
mod prototype;

pub use callers::{Caller, File, Kernel, Language, Recipe, is_callers_name};
pub use levels::{Level, Span, Written, levels};
pub use memory::{BufferMap, Diagram, DiagramField, Heap, Memory, Region};
pub use ownership::{Fate, Ownership};
pub use prototype::{Piece, Prototype, Symbol};

use serde::{Deserialize, Serialize};

use crate::arguments::Argument;
use crate::cancellation::{Cancellation, Cancelled};
use crate::diagnostic::{Diagnostic, Severity};
use crate::event::EventBody;
use crate::marshal::{self, Outcome};
use crate::request::{RunRequest, View};
use crate::signature::{Signature, Slot};
use crate::worker::Observed;

/// What the compiler knows about a call before it is made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Convention {
    /// The plain symbol's machine parameters in order, a hidden result pointer first.
    pub parameters: Vec<Parameter>,
    /// Where the plain symbol leaves its results.
    pub results: Vec<Parameter>,
    pub levels: Vec<Level>,
    /// The plain symbol and then its C wrapper, if it has one, on every target.
    pub routes: Vec<Route>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Parameter {
    pub name: String,
    /// Such as `rdi`, `fa0`, `local 0` or `stack+0`; `[rdi+8]` is memory behind the hidden result pointer.
    pub location: String,
}

/// Where the pieces of one symbol's call travel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Route {
    pub symbol: String,
    pub inward: Vec<Leg>,
    pub outward: Vec<Leg>,
}

/// One piece of a call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Leg {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub slots: Vec<usize>,
    /// For x86-64, RISC-V and wasm32 in turn: the places that it takes, of which a wide value has several.
    pub locations: Vec<Vec<String>>,
}

/// A call that has returned.
pub struct Run<'a> {
    pub request: &'a RunRequest,
    pub signature: &'a Signature,
    /// As they were passed.
    pub arguments: &'a [Argument],
    pub kernel: Option<&'a Kernel>,
    pub outcome: &'a Outcome,
    pub observed: &'a Observed,
    pub cancellation: &'a Cancellation,
}

/// Whether any of the views is made from the call itself.
pub fn observes(views: &[View]) -> bool {
    views.contains(&View::Convention) || views.contains(&View::Callers)
}

/// The `memory` and `caller` events that the request's views ask for.
pub fn events(run: &Run) -> Result<Vec<EventBody>, Cancelled> {
    let views = &run.request.views;
    if !observes(views) {
        return Ok(Vec::new());
    }
    let note = |message: &str| EventBody::Diagnostic(Diagnostic::new(Severity::Note, message));
    let ownership = ownership::observe(run);
    let mut events = Vec::new();
    if views.contains(&View::Convention) {
        events.push(EventBody::Memory(Memory::new(run, &ownership)));
    }
    if let Some(kernel) = run.kernel.filter(|_| views.contains(&View::Callers)) {
        match callers::write(run, kernel, &ownership) {
            Ok(callers) => events.extend(callers.into_iter().map(EventBody::Caller)),
            Err(reason) => events.push(note(&format!("no callers were written: {reason}"))),
        }
    }
    // A view that was interrupted lacks parts.
    run.cancellation.check().map(|()| events)
}

/// The arguments and the results, with the types that cross the call.
fn passed(signature: &Signature) -> (Vec<Slot>, Vec<Slot>) {
    let Signature { function, bufferized, abi } = signature;
    (
        marshal::passed(&function.arguments, &bufferized.arguments, *abi),
        marshal::passed(&function.results, &bufferized.results, *abi),
    )
}

/// `1 byte`, `2 bytes`.
fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
