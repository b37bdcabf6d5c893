//! The result of each stage, and the ops of a schedule as stages.

use mlirplay_api::debugging::{StageAgreement, StageResults};
use mlirplay_api::event::{Event, EventBody, Stage};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use mlirplay_api::view::View;
use mlirplay_tests::{root, snippet_files};

use crate::{ask, patient_server, request_in};

fn stages(events: &[Event]) -> Vec<&Stage> {
    let first = events.iter().filter(|event| event.variant == 0);
    first
        .filter_map(|event| if let EventBody::Stage(stage) = &event.body { Some(stage) } else { None })
        .collect()
}

fn scheduled(ops: &str) -> RunRequest {
    let source = format!(
        "func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {{
           %r = linalg.add ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%t : tensor<4xi32>) -> tensor<4xi32>
           return %r : tensor<4xi32>
         }}
         !op = !transform.any_op
         module attributes {{transform.with_named_sequence}} {{
           transform.named_sequence @__transform_main(%root: !op) {{
             %add = transform.structured.match ops{{[\"linalg.add\"]}} in %root : (!op) -> !op
             {ops}
             transform.yield
           }}
         }}"
    );
    RunRequest { views: vec![View::Stages], ..RunRequest::new(source) }
}

#[tokio::test]
async fn the_stage_that_is_marked_is_that_of_the_pass_which_the_run_blames() {
    let server = patient_server().await;
    for file in snippet_files(root().join("tests/snippets/miscompiled")) {
        let request = RunRequest { views: vec![View::Stages], ..request_in(&file) };
        let (events, results): (_, StageResults) =
            (server.run(&request).await, ask(&server, "stage-results", &request).await);
        let (stages, error) = (stages(&events), Outcome::of(0, &events).unwrap().error().unwrap().clone());
        let culprit = results.culprit.unwrap();
        match stages[culprit - 1].schedule_line {
            Some(line) => {
                assert_eq!((error.line, error.pass.as_deref()), (Some(line), Some("transform-interpreter")))
            }
            None => assert!(stages[culprit - 1].pass.contains(&error.pass.unwrap()), "{}", file.display()),
        }
        for result in results.stages.iter().filter(|result| (1..=culprit).contains(&result.stage)) {
            assert_eq!(result.pass, stages[result.stage - 1].pass);
            assert_eq!(result.agreement.is_wrong(), result.stage == culprit, "{}", file.display());
            assert_eq!(result.got.is_some(), result.agreement == StageAgreement::Differs);
        }
    }
}

#[tokio::test]
async fn a_stage_says_what_it_could_not_compare() {
    let request = request_in("tests/snippets/verified/addresses-and-clocks.mlir");
    let results: StageResults = ask(&patient_server().await, "stage-results", &request).await;
    assert_eq!(results.stages[0].agreement, StageAgreement::Same);
    assert!(results.stages[0].detail.as_ref().unwrap().contains("was not compared"));
}

#[tokio::test]
async fn each_op_of_a_schedule_is_a_stage_and_stock_tools_repeat_them_as_one_pass() {
    let request = scheduled(
        "%tiled, %loop = transform.structured.tile_using_for %add tile_sizes [2] : (!op) -> (!op, !op)",
    );
    let events = patient_server().await.run(&request).await;
    let shown: Vec<_> =
        stages(&events).iter().map(|it| (&*it.pass, it.schedule_line, it.changed)).skip(1).take(3).collect();
    let expected = [
        ("transform.structured.match", Some(8), false),
        ("transform.structured.tile_using_for", Some(9), true),
        ("transform-interpreter", None, false),
    ];
    assert_eq!(shown, expected);
    let pipeline = events
        .iter()
        .find_map(|it| if let EventBody::Pipeline(found) = &it.body { Some(found) } else { None });
    let pipeline = pipeline.unwrap();
    assert!(pipeline.command.contains("(transform-interpreter,") && !pipeline.text.contains("structured"));
}

#[tokio::test]
async fn a_schedule_that_fails_points_at_its_own_line() {
    let server = patient_server().await;
    for (op, name) in [
        ("%a, %b = transform.split_handle %add : (!op) -> (!op, !op)", "transform.split_handle"),
        // MLIR reports this one at the op that it was applied to.
        ("%a, %b = transform.structured.convert_conv2d_to_img2col %add : (!op) -> (!op, !op)", "img2col"),
        ("transform.loop.unroll %add { factor = 2 } : !op", "transform.loop.unroll"),
    ] {
        let events = server.run(&scheduled(op)).await;
        let (outcome, last) = (Outcome::of(0, &events).unwrap(), *stages(&events).last().unwrap());
        assert_eq!(outcome.error().unwrap().line, Some(9), "{:?}", outcome.diagnostics);
        assert!(last.failed && last.pass.contains(name), "{}", last.pass);
    }
}
