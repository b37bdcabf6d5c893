//! What a link restores and records.

use std::fs;
use std::process::Command;

use mlirplay_api::event::Status;
use mlirplay_api::options::Options;
use mlirplay_api::reply::ServerInfo;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Snippet;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_tests::programs::{ADD, ENDLESS, MISTYPED};
use mlirplay_tests::{Server, mlirplay, refusal};
use serde_json::json;

use crate::{SNIPPETS, open, successor};

#[tokio::test]
async fn a_link_restores_every_field_as_json_and_as_a_file_that_stock_tools_read() {
    let server = Server::start().await;
    let request = RunRequest {
        files: Default::default(),
        caller: None,
        source: format!("// mlirplay 1\r\n// 大 </script><b>\r\n{ADD}"),
        entry: Some("add".to_owned()),
        args: Some(vec![" 1\r\n".to_owned(), "\n0x2".to_owned()]),
        targets: vec![Target::Wasm32, Target::X86_64],
        views: vec![View::Assembly],
        options: Options {
            section: None,
            pipeline: Some("--cse \\\n  --canonicalize".to_owned()),
            finish: true,
            opt_level: 0,
            vlen: 512,
            checked: true,
            bare_pointers: true,
            repeat: 3,
            thorough: true,
        },
    };
    let id = server.share(&request).await;
    assert_eq!(open(&server.url, &id).await.request, request);

    let text = async |route: String| server.get(&route).send().await.unwrap().text().await.unwrap();
    assert_eq!(text(format!("/s/{id}")).await, text("/".to_owned()).await);
    let (file, path) = (text(format!("/s/{id}.mlir")).await, server.folder().join("shared.mlir"));
    assert_eq!(Snippet::parse(&file).unwrap().request, request);
    assert!(file.contains("// expect result: 3\n"), "{file}");
    fs::write(&path, file).unwrap();
    assert!(Command::new("mlir-opt-22").arg(&path).output().unwrap().status.success());
    assert!(mlirplay().arg("check").arg(&path).output().unwrap().status.success());
}

#[tokio::test]
async fn the_request_alone_decides_the_link() {
    let server = Server::start().await;
    let request = successor(1);
    let ids = futures_util::future::join_all([(); 4].map(|()| server.share(&request))).await;
    assert!(ids.iter().all(|id| *id == ids[0]));
    let terse = server.post(SNIPPETS, &json!({"args": ["1", "1"], "source": ADD})).send().await.unwrap();
    assert_eq!(terse.json::<serde_json::Value>().await.unwrap(), json!({"id": ids[0]}));
    assert_ne!(server.share(&request.with_options(|options| options.opt_level = 1)).await, ids[0]);
    for unknown in ["0".repeat(20), ids[0][1..].to_owned(), "..%2Flog%ff".to_owned()] {
        refusal(server.get(&format!("{SNIPPETS}/{unknown}")), 404).await;
        refusal(server.get(&format!("/s/{unknown}.mlir")), 404).await;
    }
}

#[tokio::test]
async fn the_server_records_its_own_run_as_it_resolved_it() {
    let server = Server::start().await;
    let recorded = open(&server.url, &server.share(&RunRequest::new(ADD)).await).await.recorded;
    let info: ServerInfo = server.get("/api/v1/info").send().await.unwrap().json().await.unwrap();
    assert!(recorded.toolchain == info.toolchain && info.toolchain.contains("MLIR 22."));
    let outcome = &recorded.outcomes[0];
    assert_eq!(outcome.entry.as_deref(), Some("add"));
    assert!(outcome.pipeline.as_ref().unwrap().contains("llvm"));
    let sum: i32 = outcome.made_up_args.iter().flatten().map(|arg| arg.parse::<i32>().unwrap()).sum();
    assert_eq!(outcome.results[0].elements, [sum.to_string()]);
    let claimed = json!({"source": MISTYPED, "recorded": recorded});
    assert!(refusal(server.post(SNIPPETS, &claimed), 400).await.contains("unknown field `recorded`"));
}

#[tokio::test]
async fn a_failure_is_recorded_and_a_timeout_is_not() {
    let server = Server::with_flags(&["--run-timeout", "200ms"]).await;
    let outcomes = async |source| {
        open(&server.url, &server.share(&RunRequest::new(source)).await).await.recorded.outcomes
    };
    let failure = &outcomes(MISTYPED).await[0];
    assert_eq!((failure.status, failure.error().unwrap().line), (Status::CompileError, Some(2)));
    assert_eq!(outcomes(ENDLESS).await, []);
}

#[tokio::test]
async fn a_large_request_is_refused_and_a_large_result_is_recorded_in_part() {
    let server = Server::with_flags(&["--max-snippet", "4KiB"]).await;
    let large = RunRequest::new(format!("{ADD}{}", "\n".repeat(5000)));
    assert!(refusal(server.post(SNIPPETS, &large), 413).await.contains("--max-snippet"));
    let request = RunRequest::new(
        "func.func @id(%x: tensor<9999xi32>) -> tensor<9999xi32> { return %x : tensor<9999xi32> }",
    );
    let recorded = &open(&server.url, &server.share(&request).await).await.recorded.outcomes[0];
    assert!(recorded.results[0].cut && !recorded.results[0].elements.is_empty());
    assert_eq!(recorded.reproduction(&server.outcome(&request).await).differences, []);
}
