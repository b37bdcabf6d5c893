//! What the events and shares of a checked run say.

use mlirplay_api::event::{EventBody, Status};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::{Share, Snippet};
use mlirplay_api::verification::Verified;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_tests::programs::BEYOND_THE_INTERPRETER;
use mlirplay_tests::{Server, request, root};
use serde_json::Value;

use crate::addition;

const PEEK: &str = "func.func @peek(%m: memref<4xi32>, %at: index) -> i32 {
  %x = memref.load %m[%at] : memref<4xi32>
  return %x : i32
}";

fn unchecked(request: &RunRequest) -> RunRequest {
    request.clone().with_options(|options| options.checked = false)
}

#[tokio::test]
async fn the_reference_comes_before_the_result_and_only_in_a_checked_run() {
    let server = Server::start().await;
    for (request, expected) in
        [(addition(), &["reference", "result"][..]), (unchecked(&addition()), &["result"])]
    {
        let name = |body: EventBody| match body {
            EventBody::Reference(_) => Some("reference"),
            EventBody::Result { .. } => Some("result"),
            _ => None,
        };
        let events = server.run(&request).await.into_iter().filter_map(|event| name(event.body));
        assert_eq!(events.collect::<Vec<_>>(), expected);
    }
}

#[tokio::test]
async fn views_show_the_code_without_its_checks() {
    let server = Server::start().await;
    for source in [PEEK.to_owned(), PEEK.to_owned() + BEYOND_THE_INTERPRETER] {
        let views = vec![View::Stages, View::LlvmIr, View::Assembly];
        let checked = RunRequest { views, ..request(&source, Target::X86_64, &["iota", "2"]) };
        let mut shown = Vec::new();
        for request in [&checked, &unchecked(&checked)] {
            let events = server.run(request).await;
            let events = events.iter().map(|event| serde_json::to_value(event).unwrap());
            let texts = events.flat_map(|event| ["text", "ir"].map(|field| event[field].clone()));
            shown.push(texts.filter(Value::is_string).collect::<Vec<_>>());
        }
        assert!(shown[0].len() > 2);
        assert_eq!(shown[0], shown[1]);
    }
}

#[tokio::test]
async fn a_share_records_what_was_established_and_the_reference_of_a_miscompile() {
    let server = Server::start().await;
    let recorded = async |request: &RunRequest| {
        let path = format!("/api/v1/snippets/{}", server.share(request).await);
        let share: Share = server.get(&path).send().await.unwrap().json().await.unwrap();
        assert_eq!(share.request.options.checked, request.options.checked);
        share.recorded.outcomes[0].clone()
    };
    assert_eq!(recorded(&addition()).await.verification.verified, Some(Verified::Source));
    assert_eq!(recorded(&unchecked(&addition())).await.verification.verified, Some(Verified::None));

    let text = std::fs::read_to_string(root().join("tests/snippets/miscompiled/by-a-schedule.mlir")).unwrap();
    let wrong = recorded(&Snippet::parse(&text).unwrap().request).await;
    assert_eq!(wrong.status, Status::Miscompiled);
    assert_ne!(wrong.reference.unwrap().results, wrong.results);
}
