//! What the compiler shows and suggests. What it computes is tested by the files in `tests/snippets`.

mod fixes;
mod long_programs;
mod own_pipelines;
mod shown;
mod spellings;
mod text;
mod upstream;
mod views;

use mlirplay_model::diagnostic::{Diagnostic, FixedField};
use mlirplay_model::event::Status;
use mlirplay_model::request::RunRequest;
use mlirplay_tests::Server;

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
        FixedField::Pipeline => request.pipeline.as_mut().unwrap(),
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
        request.pipeline
    );
    outcome.results.iter().flat_map(|value| value.elements.iter()).collect::<Vec<_>>().join(" ")
}
