//! What the compiler shows and suggests. What it computes is tested by the files in `tests/snippets`.

mod command;
mod departures;
mod failed_steps;
mod finishing;
mod fixes;
mod internal_steps;
mod large_programs;
mod own_pipelines;
mod replay;
mod schedules;
mod shown;
mod spellings;
mod text;
mod views;

use std::path::Path;

use mlirplay_api::diagnostic::{Diagnostic, FixedField};
use mlirplay_api::event::Status;
use mlirplay_api::request::RunRequest;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, read_snippet};

/// A busy machine must not turn a slow compilation into a timeout.
async fn patient_server() -> Server {
    Server::with_flags(&["--compile-timeout", "100s"]).await
}

/// The request of a snippet file in the checkout.
fn request_in(file: impl AsRef<Path>) -> RunRequest {
    read_snippet(file).request
}

fn on(target: Target, request: &RunRequest) -> RunRequest {
    RunRequest { targets: vec![target], ..request.clone() }
}

fn with_pipeline(pipeline: &str, request: &RunRequest) -> RunRequest {
    request.clone().with_options(|options| options.pipeline = Some(pipeline.to_owned()))
}

/// The error of a request that must not compile.
async fn refusal(server: &Server, request: &RunRequest) -> Diagnostic {
    let outcome = server.outcome(request).await;
    assert_eq!(outcome.status, Status::CompileError, "{request:?}");
    outcome.error().unwrap().clone()
}

/// The request after a click on the error's fix.
fn fixed(request: &RunRequest, error: &Diagnostic) -> RunRequest {
    let fix = error.fix.as_ref().unwrap_or_else(|| panic!("no fix with {error:?}"));
    let mut request = request.clone();
    let text = match fix.field {
        FixedField::Source => &mut request.source,
        FixedField::Pipeline => request.options.pipeline.as_mut().unwrap(),
        FixedField::Caller => &mut request.caller.as_mut().unwrap().source,
    };
    *text = fix.apply(text).unwrap();
    request
}

/// The elements of all results of a request that must succeed.
async fn results(server: &Server, request: &RunRequest) -> String {
    let outcome = server.outcome(request).await;
    assert_eq!(
        outcome.status,
        Status::Ok,
        "{:?}\n{}\n{:?}",
        outcome.diagnostics,
        request.source,
        request.options.pipeline
    );
    outcome.results.iter().flat_map(|value| value.elements.iter()).collect::<Vec<_>>().join(" ")
}
