//! A few characters can ask for much work of the server's own, which ends with its request.

use mlirplay_api::event::{EventBody, Status};
use mlirplay_api::packed;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::{Outcome, Share};
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_tests::{Events, Server, eventually, request};

use crate::addition;

/// Lets `endless_argument` pass the limit on sizes.
const NO_SIZE_LIMIT: [&str; 2] = ["--max-arguments", "100000TiB"];

/// Its 10^15 elements overlap in 300 kB, so no machine finishes building it.
fn endless_argument() -> RunRequest {
    let source = "func.func @f(%x: memref<100000x100000x100000xi8, strided<[1, 1, 1]>>) { return }";
    request(source, Target::X86_64, &["1"])
}

async fn until_call(mut events: Events) -> Events {
    while !matches!(events.next().await.expect("no call was made").body, EventBody::Call(_)) {}
    events
}

#[tokio::test]
async fn building_arguments_has_a_deadline() {
    let server = Server::with_flags(&[&NO_SIZE_LIMIT[..], &["--compile-timeout", "5s"]].concat()).await;
    let outcome = server.outcome(&endless_argument()).await;
    let message = &outcome.error().unwrap().message;
    assert_eq!(outcome.status, Status::Timeout);
    assert!(message.contains("building the arguments") && message.contains("--compile-timeout"), "{message}");
}

#[tokio::test]
async fn building_arguments_holds_a_slot_until_the_client_leaves() {
    let flags = [&NO_SIZE_LIMIT[..], &["--compile-timeout", "1h", "--jobs", "1"]].concat();
    let server = Server::with_flags(&flags).await;
    let running = until_call(server.stream(&endless_argument()).await).await;
    let mut next = server.stream(&addition()).await;
    assert_eq!(next.next().await.unwrap().body, EventBody::Queued { position: 1 });
    drop(running);
    // The slot is given up only once the thread that builds has stopped.
    assert_eq!(Outcome::collect(&next.rest().await)[0].status, Status::Ok);

    let share = tokio::spawn(server.post("/api/v1/snippets", &endless_argument()).send());
    eventually("the share's run", async || {
        (server.metric("mlirplay_cache_hits_total").await > 0.0).then_some(())
    })
    .await;
    share.abort();
    assert_eq!(server.outcome(&addition()).await.status, Status::Ok);
}

#[tokio::test]
async fn building_arguments_does_not_outlast_the_drain() {
    let flags = [&NO_SIZE_LIMIT[..], &["--compile-timeout", "1h", "--drain-timeout", "100ms"]].concat();
    let mut server = Server::with_flags(&flags).await;
    let _running = until_call(server.stream(&endless_argument()).await).await;
    server.terminate();
    assert!(server.wait().await.success());
}

#[tokio::test]
async fn values_of_many_chunks_arrive_whole_with_their_views() {
    let server = Server::start().await;
    let ty = "memref<600x500xi64, strided<[1, 600]>>";
    let source = format!("func.func @f(%x: {ty}, %y: memref<300000xf64>) -> {ty} {{ return %x : {ty} }}");
    let views = vec![View::Convention, View::Callers];
    let request = request(&source, Target::X86_64, &["7", "iota"]);
    let transposed = RunRequest { args: Some(vec!["iota".to_owned(); 2]), ..request.clone() };
    let outcomes =
        Outcome::collect(&server.run(&RunRequest { targets: Target::ALL.to_vec(), ..transposed }).await);
    assert_eq!(outcomes.len(), Target::ALL.len());
    for outcome in outcomes {
        for value in [&outcome.results[0], &outcome.arguments[0], &outcome.arguments[1]] {
            assert!(value.elements.iter().eq((0..300_000).map(|at| at.to_string())), "{}", outcome.target);
        }
    }
    let is_loop =
        |body: &EventBody| matches!(body, EventBody::Caller(it) if it.text.contains("np.arange(300000)"));
    assert!(server.run(&RunRequest { views, ..request }).await.iter().any(|event| is_loop(&event.body)));
}

#[tokio::test]
async fn a_change_past_the_cut_is_marked_in_events_and_shares() {
    let server = Server::with_flags(&["--max-elements", "4"]).await;
    // The last byte is alone in its word.
    let source = "func.func @f(%x: memref<17xi8>, %at: index, %new: i8, %other: memref<17xi8>) {
      memref.store %new, %x[%at] : memref<17xi8>
      return
    }";
    let changed = |outcome: &Outcome| outcome.arguments.iter().map(|it| it.changed).collect::<Vec<_>>();
    for target in Target::ALL {
        for (at, new) in [("0", "1"), ("9", "1"), ("16", "1"), ("16", "0")] {
            let outcome = server.outcome(&request(source, target, &["0", at, new, "0"])).await;
            assert_eq!(changed(&outcome), [new == "1", false, false, false], "{new} at {at} on {target}");
        }
    }
    let id = server.share(&request(source, Target::X86_64, &["0", "16", "1", "0"])).await;
    let share: Share =
        server.get(&format!("/api/v1/snippets/{id}")).send().await.unwrap().json().await.unwrap();
    assert_eq!(changed(&share.recorded.outcomes[0]), [true, false, false, false]);
}

#[tokio::test]
async fn a_packed_reply_has_the_same_values_and_sends_equal_ones_once() {
    let server = Server::start().await;
    for (element, bytes) in
        [("f32", 4), ("bf16", 2), ("i1", 1), ("ui8", 1), ("i24", 4), ("complex<f64>", 16), ("index", 12)]
    {
        let ty = format!("memref<100x100x{element}>");
        let source = format!("func.func @f(%x: {ty}, %n: i32) -> {ty} {{ return %x : {ty} }}");
        let request =
            RunRequest { targets: Target::ALL.into(), ..request(&source, Target::HOST, &["random(1)", "7"]) }
                .with_options(|options| options.checked = false);
        let asked = server.post("/api/v1/run", &request).header("accept", packed::MEDIA_TYPE);
        let reply = asked.send().await.unwrap().bytes().await.unwrap();
        assert!(reply.len() < 10_000 * (bytes + 1), "{element}: {} bytes", reply.len());

        let mut reader = packed::Reader::default();
        let events: Vec<_> = reply.chunks(777).flat_map(|piece| reader.read(piece).unwrap()).collect();
        let values = |outcomes: Vec<Outcome>| {
            outcomes.into_iter().map(|it| (it.results, it.arguments)).collect::<Vec<_>>()
        };
        assert_eq!(
            values(Outcome::collect(&events)),
            values(Outcome::collect(&server.run(&request).await)),
            "{element}"
        );
    }
}
