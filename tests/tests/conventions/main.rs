//! What the Convention tab shows is true, and the callers that it offers work.

mod callers;
mod kernels;
mod levels;
mod locations;
mod memory;
mod packages;
mod programs;
mod signatures;

use std::process::Command;

use mlirplay_api::convention::{Caller, Convention, Memory};
use mlirplay_api::event::{EventBody, Status};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use mlirplay_api::view::View;
use mlirplay_tests::Server;

/// A run that succeeded, with its views.
struct Inspected {
    outcome: Outcome,
    convention: Convention,
    memory: Memory,
    callers: Vec<Caller>,
    others: Vec<EventBody>,
}

async fn inspect(server: &Server, mut request: RunRequest) -> Inspected {
    request.views.extend([View::Convention, View::Callers]);
    let events = server.run(&request).await;
    let outcome = Outcome::of(0, &events).unwrap();
    assert_eq!(outcome.status, Status::Ok, "{}\n{:?}", request.source, outcome.diagnostics);
    let (mut convention, mut memory, mut callers, mut others) = (None, None, Vec::new(), Vec::new());
    for event in events {
        match event.body {
            EventBody::Convention(found) => convention = Some(found),
            EventBody::Memory(found) => memory = Some(found),
            EventBody::Caller(found) => callers.push(found),
            other => others.push(other),
        }
    }
    Inspected { outcome, convention: convention.unwrap(), memory: memory.unwrap(), callers, others }
}

/// What the command prints. It must succeed without a warning; `context` explains a failure.
fn stdout_of(command: &mut Command, context: &str) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let stderr = String::from_utf8_lossy(&output.stderr);
    let is_clean = output.status.success() && !stderr.to_lowercase().contains("warning");
    assert!(is_clean, "{context}\n{}\n{stderr}", output.status);
    String::from_utf8_lossy(&output.stdout).into_owned()
}
