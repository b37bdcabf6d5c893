//! The pipeline on show, run as the user's own, does what the run that showed it did.

use futures_util::{StreamExt, stream};
use mlirplay_api::event::Status;
use mlirplay_api::request::RunRequest;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, snippet_files};

use crate::shown::{Shown, show_stages};
use crate::{on, patient_server, request_in, with_pipeline};

fn replay_of(shown: &Shown, request: &RunRequest) -> Option<RunRequest> {
    let pipeline = &shown.pipeline.as_ref()?.with_internal;
    Some(with_pipeline(pipeline, request).with_options(|options| options.finish = false))
}

/// Equal IR gives equal bits, and can also be compared where a program prints addresses or reads unwritten memory.
async fn difference(server: &Server, request: RunRequest) -> Option<String> {
    let first = show_stages(server, &request).await;
    if !matches!(first.status, Some(Status::Ok | Status::Crashed)) {
        return None;
    }
    let second = show_stages(server, &replay_of(&first, &request).unwrap()).await;
    let summary = |shown: &Shown| {
        let steps: Vec<_> = shown.stages.iter().map(|stage| (stage.pass.clone(), stage.op_count)).collect();
        (shown.status, shown.pipeline.as_ref().map(|it| it.with_internal.clone()), steps)
    };
    // This pass numbers its blocks differently from run to run.
    let is_repeatable = first.stages.iter().all(|stage| stage.pass != "async-runtime-ref-counting");
    if summary(&first) != summary(&second) {
        Some(format!("{:?} became {:?}: {:?}", summary(&first), summary(&second), second.outcome))
    } else if is_repeatable {
        let differing = first.stages.iter().zip(&second.stages).find(|(first, second)| first.ir != second.ir);
        differing.map(|(stage, _)| format!("the IR differs after {}", stage.pass))
    } else {
        None
    }
}

async fn assert_same_lowering(folders: &[&str], vary: impl Fn(RunRequest) -> RunRequest) {
    let server = patient_server().await;
    let fault = async |file: std::path::PathBuf| {
        let request = vary(request_in(&file));
        // wasm32 is the last target, and has the most steps.
        let request =
            on(*request.targets.last().unwrap(), &request).with_options(|options| options.opt_level = 0);
        Vec::from_iter(difference(&server, request).await.map(|it| format!("{}: {it}", file.display())))
    };
    let faults = stream::iter(folders.iter().flat_map(snippet_files)).map(fault).buffered(2).concat().await;
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[tokio::test]
async fn every_snippet_is_lowered_in_the_same_way_again() {
    assert_same_lowering(&["tests/snippets", "www/examples", "www/lessons"], |request| request).await;
}

#[tokio::test]
async fn so_is_a_run_with_bare_pointers() {
    let folders = ["www/examples", "tests/snippets/calls"];
    assert_same_lowering(&folders, |request| request.with_options(|options| options.bare_pointers = true))
        .await;
}

#[tokio::test]
async fn the_pipeline_of_any_target_gives_every_target_its_results() {
    let server = patient_server().await;
    let mut requests: Vec<_> = snippet_files("www/examples").into_iter().map(request_in).collect();
    // The run of a caller reports neither a pipeline nor results.
    requests.retain(|request| request.caller.is_none());
    // Targets need different numbers of conversions for these.
    requests.push(request_in("tests/snippets/calls/unranked-result.mlir"));
    requests.push(request_in("tests/snippets/lowering/reshape.mlir"));
    for request in requests {
        let mut automatic = Vec::new();
        for &target in &request.targets {
            automatic.push(server.outcome(&on(target, &request)).await);
        }
        let mut pipelines: Vec<_> = automatic.iter().map(|it| it.pipeline.as_deref().unwrap()).collect();
        pipelines.dedup();
        for (pipeline, expected) in pipelines.iter().flat_map(|it| automatic.iter().map(move |run| (it, run)))
        {
            let got = server.outcome(&with_pipeline(pipeline, &on(expected.target, &request))).await;
            assert_eq!(
                (got.status, &got.results, &got.arguments),
                (Status::Ok, &expected.results, &expected.arguments),
                "{pipeline} on {}: {:?}",
                expected.target,
                got.diagnostics
            );
        }
    }
}

#[tokio::test]
async fn a_pipeline_from_an_unchecked_run_still_gets_its_checks() {
    let server = Server::start().await;
    let source = "func.func @get(%m: memref<2xi32>, %at: index) -> i32 {
      %x = memref.load %m[%at] : memref<2xi32>
      return %x : i32
    }";
    let source = source.to_owned() + mlirplay_tests::programs::BEYOND_THE_INTERPRETER;
    let request = mlirplay_tests::request(&source, Target::X86_64, &["[1, 2]", "2"]);
    let unchecked = request.clone().with_options(|options| options.checked = false);
    let pipeline = server.outcome(&unchecked).await.pipeline.unwrap();
    let checked = server.outcome(&with_pipeline(&pipeline, &request)).await;
    assert_eq!((checked.status, checked.error().unwrap().line), (Status::Crashed, Some(2)), "{pipeline}");
}
