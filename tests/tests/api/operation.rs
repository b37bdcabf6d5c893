//! What an operator relies on: logs, metrics, the API's description and a gentle stop.

use std::net::TcpStream;

use mlirplay_api::event::Status;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, eventually, mlirplay, programs, refusal, request};
use serde_json::{Value, json};

use crate::{RUN, addition, endless};

#[tokio::test]
async fn the_log_is_json_and_holds_nothing_that_users_wrote() {
    let server = Server::start().await;
    let source = programs::ADD.replace("add(", "private_words(");
    server.share(&request(&source, Target::X86_64, &["private_words", "1"])).await;
    server.run(&RunRequest::new("private_words")).await;
    refusal(server.post(RUN, &json!({"source": "", "targets": ["private_words"]})), 400).await;
    refusal(server.get("/private_words"), 404).await;

    let log = server.log();
    assert!(!log.contains("private_words"), "{log}");
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let run = lines.iter().find(|line| line["status"] == "compile_error").expect(&log);
    assert_eq!([&run["on"], &run["span"]["client"], &run["span"]["route"]], ["x86_64", "127.0.0.1", RUN]);
}

#[tokio::test]
async fn metrics_count_requests_runs_and_their_phases() {
    let server = Server::start().await;
    for request in [addition(), addition(), RunRequest::new(programs::MISTYPED)] {
        server.run(&request).await;
    }
    for (series, expected) in [
        (r#"mlirplay_requests_total{route="/api/v1/run",status="200"}"#, 3.0),
        (r#"mlirplay_runs_total{target="x86_64",status="ok"}"#, 2.0),
        (r#"mlirplay_runs_total{target="x86_64",status="compile_error"}"#, 1.0),
        (r#"mlirplay_phase_seconds_count{target="x86_64",phase="compile"}"#, 1.0),
        ("mlirplay_cache_hits_total", 1.0),
        ("mlirplay_cancellations_total", 0.0),
        ("mlirplay_queue_wait_seconds_count", 3.0),
    ] {
        assert_eq!(server.metric(series).await, expected, "{series}");
    }
}

#[tokio::test]
async fn sigterm_refuses_new_connections_and_lets_running_and_waiting_requests_finish() {
    let mut server =
        Server::with_flags(&["--jobs", "2", "--run-timeout", "2s", "--drain-timeout", "1h"]).await;
    let address = server.url.trim_start_matches("http://").to_owned();
    let _idle = TcpStream::connect(&address).unwrap();
    let (running, _other) = (server.stream(&endless()).await, server.stream(&endless()).await);
    let waiting = server.stream(&addition()).await;
    server.terminate();
    eventually("the port to close", async || TcpStream::connect(&address).err()).await;
    assert_eq!(Outcome::collect(&running.rest().await)[0].status, Status::Timeout);
    assert_eq!(Outcome::collect(&waiting.rest().await)[0].results[0].elements, ["5"]);
    assert!(server.wait().await.success());
    assert!(server.log().contains(r#""drained":true"#));
}

#[tokio::test]
async fn draining_has_an_end() {
    let mut server = Server::with_flags(&["--run-timeout", "1h", "--drain-timeout", "100ms"]).await;
    let _running = server.stream(&endless()).await.until_output().await;
    server.terminate();
    assert!(server.wait().await.success());
    assert!(server.log().contains(r#""drained":false"#));
}

#[tokio::test]
async fn a_port_in_use_is_named() {
    let server = Server::start().await;
    let address = server.url.trim_start_matches("http://");
    let second = mlirplay().args(["serve", "--listen", address]).output().unwrap();
    assert_eq!(second.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&second.stderr).contains(&format!("cannot listen on {address}")));
}

#[tokio::test]
async fn the_openapi_description_is_whole_and_names_every_field_of_a_request() {
    let server = Server::start().await;
    let text = server.get("/api/v1/openapi.json").send().await.unwrap().text().await.unwrap();
    assert_eq!(
        String::from_utf8(mlirplay().arg("openapi").output().unwrap().stdout).unwrap().trim_end(),
        text
    );
    let api: Value = serde_json::from_str(&text).unwrap();
    for reference in text.split(r##""$ref": "#"##).skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(api.pointer(pointer).is_some(), "{pointer} is missing");
    }
    assert!(
        api["paths"][RUN]["post"].is_object() && api["paths"]["/api/v1/snippets/{id}"]["get"].is_object()
    );
    for field in json!(addition()).as_object().unwrap().keys() {
        assert!(api["components"]["schemas"]["RunRequest"]["properties"][field].is_object(), "{field}");
    }
}
