//! The step in which a lowering ends is its last stage, however it ends.

use mlirplay_api::event::Status;
use mlirplay_api::request::RunRequest;
use mlirplay_targets::Target;
use mlirplay_tests::programs::ADD;
use mlirplay_tests::{Server, request};

use crate::shown::show_stages;
use crate::with_pipeline;

async fn assert_fails_in(server: &Server, request: &RunRequest, step: &str, status: Status) -> String {
    let shown = show_stages(server, request).await;
    let (pipeline, outcome) = (shown.pipeline.unwrap(), shown.outcome.unwrap());
    let (last, earlier) = shown.stages.split_last().unwrap();
    assert_eq!((outcome.status, &*last.pass, last.failed, last.changed), (status, step, true, false));
    assert_eq!(last.ir, earlier.last().map_or(&*pipeline.input.text, |stage| &stage.ir));
    assert!(earlier.iter().all(|stage| !stage.failed));
    assert!(pipeline.with_internal.ends_with(&format!("{step})")) && pipeline.command.contains(step));
    outcome.error().unwrap().message.clone()
}

fn own(source: &str, pipeline: &str) -> RunRequest {
    with_pipeline(pipeline, &request(source, Target::X86_64, &[]))
}

#[tokio::test]
async fn a_pass_that_fails_is_listed() {
    let failing = own(ADD, "convert-arith-to-llvm,transform-interpreter,cse");
    assert_fails_in(&Server::start().await, &failing, "transform-interpreter", Status::CompileError).await;
}

#[tokio::test]
async fn an_internal_step_that_fails_is_listed() {
    let patterns = r#"module @patterns {
      pdl.pattern : benefit(1) {
        %op = pdl.operation "mine.op"
        pdl.rewrite %op with "native"
      }
    }"#;
    let failing = request(&format!("{patterns}\n{ADD}"), Target::X86_64, &[]);
    assert_fails_in(&Server::start().await, &failing, "apply-pdl-patterns", Status::CompileError).await;
}

const LONG_LOOP: &str = "func.func @main(%x: memref<?xf32>) {
  affine.for %i = 0 to 2000000000 { %y = affine.load %x[%i] : memref<?xf32> }
  return
}";

#[tokio::test]
async fn a_pass_that_crashes_the_compiler_is_listed() {
    let pass = "func.func(affine-loop-unroll-jam{unroll-jam-factor=0})";
    let error =
        assert_fails_in(&Server::start().await, &own(LONG_LOOP, pass), pass, Status::CompileError).await;
    assert!(error.contains("crashed"), "{error}");
}

#[tokio::test]
async fn a_pass_that_reaches_a_limit_is_listed() {
    let server = Server::with_flags(&["--compile-timeout", "2s", "--max-memory", "16GiB"]).await;
    let pass = "func.func(affine-loop-unroll{unroll-factor=100000000})";
    assert_fails_in(&server, &own(LONG_LOOP, pass), pass, Status::Timeout).await;
}

#[tokio::test]
async fn no_step_is_blamed_for_ops_left_behind() {
    let shown = show_stages(&Server::start().await, &own(ADD, "cse")).await;
    assert_eq!(shown.status, Some(Status::CompileError));
    assert_eq!(shown.stages.last().map(|stage| (&*stage.pass, stage.failed)), Some(("cse", false)));
}
