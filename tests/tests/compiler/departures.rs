//! Wherever a workaround makes the lowering depart from stock MLIR, the `mlir-opt` command says so.

use mlirplay_api::reply::ServerInfo;
use mlirplay_api::request::RunRequest;
use mlirplay_api::view::View;
use mlirplay_tests::{Server, snippet_files};

use crate::request_in;
use crate::shown::show;

#[tokio::test]
async fn the_command_names_each_workaround_that_stock_tools_lack() {
    let server = Server::start().await;
    let info: ServerInfo = server.get("/api/v1/info").send().await.unwrap().json().await.unwrap();
    let mut files = snippet_files("tests/snippets/workarounds");
    // The others act on LLVM IR, after the last stage.
    files.retain(|file| info.internal_steps.iter().any(|step| file.parent().unwrap().ends_with(&step.name)));
    assert!(!files.is_empty());
    for file in files {
        let mut request = RunRequest { views: vec![View::Stages], ..request_in(&file) };
        request.targets.truncate(1);
        let command = show(&server, request).await.pipeline.unwrap().command;
        let mut remarks = command.lines().filter(|line| line.starts_with("// "));
        let is_routine = |remark: &str| remark.contains("export-entry") || remark.contains("set-index-width");
        assert!(remarks.any(|it| it.contains("tock tools") && !is_routine(it)), "{}", file.display());
    }
}
