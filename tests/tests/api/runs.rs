//! Runs, inspections, and the refusal of requests that are neither.

use mlirplay_api::event::{EventBody, Status};
use mlirplay_api::request::{Inspection, RunRequest};
use mlirplay_api::snippet::Outcome;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, eventually, http_client, programs, refusal, request};
use serde_json::{Value, json};

use crate::{RUN, addition, endless};

#[tokio::test]
async fn events_are_lines_of_json_in_the_documented_shape() {
    let server = Server::start().await;
    let response =
        server.post(RUN, &json!({"source": programs::ADD, "args": ["2", "3"]})).send().await.unwrap();
    assert_eq!(response.headers()["content-type"], "application/x-ndjson");
    let text = response.text().await.unwrap();
    let events: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [.., result, done] = &events[..] else { panic!("{text}") };
    assert_eq!(result["event"], "result");
    assert_eq!(result["results"], json!([{"type": "i32", "shape": [], "elements": ["5"]}]));
    assert_eq!([&done["event"], &done["target"], &done["status"]], ["done", "x86_64", "ok"]);
}

#[tokio::test]
async fn every_variant_ends_with_exactly_one_done() {
    let server = Server::start().await;
    for (source, expected) in [(programs::ADD, Status::Ok), (programs::MISTYPED, Status::CompileError)] {
        let events =
            server.run(&RunRequest { targets: Target::ALL.to_vec(), ..RunRequest::new(source) }).await;
        for (variant, target) in Target::ALL.into_iter().enumerate() {
            let own = events.iter().filter(|event| event.variant == variant);
            assert!(own.clone().all(|event| event.target == target));
            let ending: Vec<_> =
                own.skip_while(|event| !matches!(event.body, EventBody::Done { .. })).collect();
            assert!(
                matches!(ending[..], [last] if matches!(last.body, EventBody::Done { status, .. } if status == expected)),
                "{ending:?}"
            );
        }
    }
}

#[tokio::test]
async fn a_malformed_request_is_refused_with_its_cause() {
    let server = Server::start().await;
    for (body, cause) in [
        ("", "JSON object"),
        (r#"["func.func @f()"]"#, "JSON object"),
        (r#"{"source": "a""#, "EOF"),
        ("{}", "missing field `source`"),
        (r#"{"source": "", "target": "wasm32"}"#, "unknown field `target`"),
        (r#"{"source": "", "targets": ["arm"]}"#, "riscv64"),
        (r#"{"source": "", "targets": []}"#, "at least one"),
        (r#"{"source": "", "args": [1]}"#, "args[0]"),
        (r#"{"source": "", "opt_level": 4}"#, "0 to 3"),
        (r#"{"source": "", "opt_level": "2"}"#, "opt_level"),
        (r#"{"source": "", "checked": 1}"#, "checked"),
        (r#"{"source": "", "vlen": 128, "vlen": 256}"#, "duplicate field `vlen`"),
        (r#"{"source": "", "optlevel": 1}"#, "`opt_level`"),
        (r#"{"source": "", "vlen": 100}"#, "128"),
    ] {
        for route in [RUN, "/api/v1/snippets"] {
            let message = refusal(http_client().post(format!("{}{route}", server.url)).body(body), 400).await;
            assert!(message.contains(cause), "{body}: {message}");
        }
    }
    assert!(refusal(server.get(RUN), 405).await.contains("method"));
    assert!(refusal(server.post("/api/v2/run", &addition()), 404).await.contains("route"));
}

#[tokio::test]
async fn a_request_past_the_limit_is_refused_by_the_flags_name() {
    let server = Server::with_flags(&["--max-request", "1KiB"]).await;
    for size in [2000, 8 << 20] {
        let message = refusal(server.post(RUN, &RunRequest::new(" ".repeat(size))), 413).await;
        assert!(message.contains("--max-request"), "{message}");
    }
    let unannounced = futures_util::stream::iter([" "; 2000].map(Ok::<_, std::io::Error>));
    let chunked =
        http_client().post(format!("{}{RUN}", server.url)).body(reqwest::Body::wrap_stream(unannounced));
    refusal(chunked, 413).await;
    assert_eq!(server.outcome(&addition()).await.status, Status::Ok);
}

#[tokio::test]
async fn closing_the_connection_cancels_the_run() {
    let server = Server::with_flags(&["--jobs", "1", "--run-timeout", "1h"]).await;
    drop(server.stream(&endless()).await.until_output().await);
    assert_eq!(server.outcome(&addition()).await.status, Status::Ok);
    assert_eq!(server.metric("mlirplay_cancellations_total").await, 1.0);
    eventually("the worker to end", async || {
        (server.metric("mlirplay_busy_workers").await == 0.0).then_some(())
    })
    .await;
}

#[tokio::test]
async fn inspection_finds_functions_and_faults_while_every_slot_is_taken() {
    let server = Server::with_flags(&["--jobs", "1", "--run-timeout", "1h"]).await;
    let _running = server.stream(&endless()).await.until_output().await;
    let inspect = async |source| -> Inspection {
        server.post("/api/v1/inspect", &json!({"source": source})).send().await.unwrap().json().await.unwrap()
    };
    let function = &inspect(programs::ADD).await.functions[0];
    assert_eq!(
        [&function.name, &function.arguments[1].name, &function.results[0].text],
        ["add", "%b", "i32"]
    );
    assert_eq!(inspect(programs::MISTYPED).await.diagnostics[0].line, Some(2));
}

#[tokio::test]
async fn a_large_result_that_is_not_read_yet_keeps_no_slot_and_loses_nothing() {
    let server = Server::with_flags(&["--jobs", "1"]).await;
    let identity =
        "func.func @id(%x: tensor<400000xi64>) -> tensor<400000xi64> { return %x : tensor<400000xi64> }";
    let unread = server.stream(&request(identity, Target::X86_64, &["-9000000000000000000"])).await;
    assert_eq!(server.outcome(&addition()).await.status, Status::Ok);
    assert_eq!(Outcome::collect(&unread.rest().await)[0].results[0].elements.len(), 400_000);
}

#[tokio::test]
async fn an_endless_loop_without_effects_runs_until_its_time_is_up() {
    let server = Server::with_flags(&["--run-timeout", "200ms"]).await;
    for target in Target::ALL {
        let spin = request("func.func @spin() -> i32 {\ncf.br ^again\n^again:\ncf.br ^again\n}", target, &[]);
        assert_eq!(server.outcome(&spin).await.status, Status::Timeout, "{target}");
    }
}
