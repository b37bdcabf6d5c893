//! What the playground tells about a run that has gone wrong: its values, the guilty pass, a reduction, a comparison.

mod comparison;
mod reduction;
mod stages;
mod stepping;
mod values;

use mlirplay_api::debugging::ValuesRequest;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Snippet;
use mlirplay_tests::{Server, root};
use mlirplay_values::trace::{Pause, TracedValue, ValueTrace};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A busy machine must not turn slow work into a timeout.
async fn patient_server() -> Server {
    Server::with_flags(&["--compile-timeout", "100s", "--reduce-timeout", "100s"]).await
}

async fn ask<T: DeserializeOwned>(server: &Server, route: &str, body: &impl Serialize) -> T {
    let reply = server.post(&format!("/api/v1/{route}"), body).send().await.unwrap().text().await.unwrap();
    serde_json::from_str(&reply).unwrap_or_else(|error| panic!("{error}: {reply}"))
}

async fn trace(server: &Server, request: &RunRequest, at: Option<Pause>) -> ValueTrace {
    ask(server, "values", &ValuesRequest { request: request.clone(), at, whole_line: None }).await
}

#[track_caller]
fn value<'t>(trace: &'t ValueTrace, name: &str) -> &'t TracedValue {
    trace.values.iter().find(|value| value.name == name).unwrap_or_else(|| panic!("no {name} in {trace:?}"))
}

/// The value as it would be typed.
#[track_caller]
fn shown(trace: &ValueTrace, name: &str) -> String {
    value(trace, name).last.literal()
}

/// That of a snippet file in the checkout.
fn request_in(file: impl AsRef<std::path::Path>) -> RunRequest {
    Snippet::parse(&std::fs::read_to_string(root().join(file)).unwrap()).unwrap().request
}
