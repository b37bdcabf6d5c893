//! Views, with a run and without one.

use mlirplay_api::convention::Memory;
use mlirplay_api::event::{Event, EventBody, Status};
use mlirplay_api::request::{RunRequest, ViewsRequest};
use mlirplay_api::snippet::Outcome;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_tests::{Events, Server, programs, refusal};
use serde_json::json;

const VIEWS: &str = "/api/v1/views";

const FRESH: &str = "func.func @fresh(%x: tensor<3xf32>) -> tensor<3xf32> {
  %zeros = tensor.empty() : tensor<3xf32>
  %copy = linalg.copy ins(%x : tensor<3xf32>) outs(%zeros : tensor<3xf32>) -> tensor<3xf32>
  return %copy : tensor<3xf32>
}";

async fn views(server: &Server, request: RunRequest, memory: Vec<Option<Memory>>) -> Vec<Event> {
    let response = server.post(VIEWS, &ViewsRequest { request, memory }).send().await.unwrap();
    Events::of(response).await.rest().await
}

fn kinds(events: &[Event]) -> Vec<String> {
    let kind = |event| serde_json::to_value(event).unwrap()["event"].as_str().unwrap().to_owned();
    let mut kinds: Vec<_> = events.iter().map(kind).collect();
    kinds.dedup();
    kinds
}

#[tokio::test]
async fn a_program_that_never_ends_shows_its_views_and_none_of_it_runs() {
    let server = Server::with_flags(&["--run-timeout", "1h"]).await;
    for target in Target::ALL {
        let wanted = vec![View::Assembly, View::Convention, View::Callers];
        let request =
            RunRequest { targets: vec![target], views: wanted, ..RunRequest::new(programs::ENDLESS) };
        // The second time, the code comes from the cache.
        for _ in 0..2 {
            let events = views(&server, request.clone(), Vec::new()).await;
            assert_eq!(kinds(&events), ["assembly", "convention", "done"]);
            assert_eq!(Outcome::of(0, &events).unwrap().status, Status::Ok);
        }
    }
}

#[tokio::test]
async fn callers_made_afterwards_are_those_of_the_run() {
    let server = Server::start().await;
    let with = |view| RunRequest { targets: Target::ALL.into(), views: vec![view], ..RunRequest::new(FRESH) };
    let run = server.run(&with(View::Memory)).await;
    let memory_of = |variant| {
        run.iter().find_map(|event| match &event.body {
            EventBody::Memory(memory) if event.variant == variant => Some(memory.clone()),
            _ => None,
        })
    };
    let memory: Vec<_> = (0..Target::ALL.len()).map(memory_of).collect();
    assert!(memory.iter().all(Option::is_some) && !kinds(&run).contains(&"convention".to_owned()));

    let callers = |mut events: Vec<Event>| {
        events.retain(|event| matches!(event.body, EventBody::Caller(_)));
        events.sort_by_key(|event| event.variant);
        events
    };
    let afterwards = callers(views(&server, with(View::Callers), memory).await);
    assert!(!afterwards.is_empty());
    assert_eq!(afterwards, callers(server.run(&with(View::Callers)).await));
}

#[tokio::test]
async fn the_memory_of_another_call_is_no_fault_of_the_server() {
    let server = Server::start().await;
    let with = |source, view| RunRequest { views: vec![view], ..RunRequest::new(source) };
    for (ran, asked) in [(programs::ADD, FRESH), (FRESH, programs::ADD)] {
        let run = server.run(&with(ran, View::Memory)).await;
        let memory = run.into_iter().find_map(|event| match event.body {
            EventBody::Memory(memory) => Some(memory),
            _ => None,
        });
        let events = views(&server, with(asked, View::Callers), vec![memory]).await;
        let outcome = Outcome::of(0, &events).unwrap();
        assert_eq!((outcome.status, kinds(&events)), (Status::Ok, vec!["diagnostic".into(), "done".into()]));
        assert!(outcome.diagnostics[0].message.contains("another call"), "{:?}", outcome.diagnostics);
    }
}

#[tokio::test]
async fn a_request_for_views_is_checked_like_a_run() {
    let server = Server::start().await;
    for (body, cause) in [
        (json!({"source": ""}), "unknown field `source`"),
        (json!({"request": {"source": "", "opt_level": 9}}), "0 to 3"),
        (json!({"request": {"source": ""}, "memory": [null, null]}), "one item for each"),
        (json!({"request": {"source": "", "speed": 9}}), "unknown field `speed`"),
    ] {
        let message = refusal(server.post(VIEWS, &body), 400).await;
        assert!(message.contains(cause), "{message}");
    }
}
