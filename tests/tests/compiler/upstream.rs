//! Each workaround is still needed: with only the stock passes of its pipeline, its snippet goes wrong.
//!
//! When this fails after an upgrade of MLIR, delete the workaround and move the snippet to `tests/snippets/lowering`.

use std::fs;

use mlirplay_model::request::{RunRequest, View};
use mlirplay_model::snippet::Snippet;
use mlirplay_tests::{Server, root};

use crate::shown::show;

#[tokio::test]
async fn stock_mlir_still_has_each_fault_that_is_worked_around() {
    let server = Server::start().await;
    let mut mended = Vec::new();
    for entry in fs::read_dir(root().join("tests/snippets/workarounds")).unwrap() {
        let path = entry.unwrap().path();
        let snippet = Snippet::parse(&fs::read_to_string(&path).unwrap()).unwrap();
        let automatic =
            RunRequest { targets: snippet.request.targets[..1].into(), ..snippet.request.clone() };
        let shown = show(&server, RunRequest { views: vec![View::Stages], ..automatic.clone() }).await;
        let pipeline = shown.pipeline.unwrap();
        let mut remarks = pipeline.command.lines().filter(|line| line.starts_with("// "));
        let is_routine = |remark: &str| remark.contains("export-entry") || remark.contains("set-index-width");
        assert!(
            remarks.any(|remark| remark.contains("tock tools") && !is_routine(remark)),
            "{} does not say where it departs from stock MLIR",
            path.display()
        );

        let stock = server.outcome(&RunRequest { pipeline: Some(pipeline.text), ..automatic }).await;
        if snippet.check(&stock).is_empty() {
            mended.push(path);
        }
    }
    assert!(mended.is_empty(), "stock MLIR gets these right: {mended:#?}");
}
