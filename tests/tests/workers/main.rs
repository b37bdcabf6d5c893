//! What the workers promise: confinement, limits, plain words for a failure, and nothing left behind.
//!
//! A program that misbehaves aims only at files, listeners and processes that its own test has made.

mod cache;
mod converter;
mod faults;
mod healing;
mod limits;
mod linking;
mod load;
mod processes;
mod programs;
mod sandbox;
mod streaming;

use mlirplay_api::event::{Event, EventBody, Status, Timings};
use mlirplay_api::snippet::Outcome;
use mlirplay_targets::Target;

/// The targets on which a program has libc's system calls.
const NATIVE: [Target; 3] = [Target::X86_64, Target::Riscv64, Target::Aarch64];

/// Asserts the status, and that the diagnostics hold all the words.
#[track_caller]
fn assert_ends(outcome: &Outcome, status: Status, words: &[&str]) {
    let diagnostics = outcome.diagnostics.iter();
    let text: String =
        diagnostics.map(|it| format!("{} {}\n", it.message, it.help.as_deref().unwrap_or(""))).collect();
    let is_expected = outcome.status == status && words.iter().all(|word| text.contains(word));
    assert!(
        is_expected,
        "{}: wanted {status:?} with {words:?}, got {:?}: {text}",
        outcome.target, outcome.status
    );
}

/// The first result's elements, of a run that must have succeeded.
#[track_caller]
fn result(outcome: &Outcome) -> String {
    assert_ends(outcome, Status::Ok, &[]);
    outcome.results[0].elements.join(" ")
}

#[track_caller]
fn timings(events: &[Event]) -> Timings {
    match events.last().map(|event| &event.body) {
        Some(&EventBody::Done { status: Status::Ok, timings, .. }) => timings,
        _ => panic!("the run failed: {events:?}"),
    }
}
