//! The queue and the rate limits.

use mlirplay_api::event::{EventBody, Status};
use mlirplay_api::reply::CLIENT_HEADER;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use mlirplay_tests::{Events, Server, eventually, refusal};
use reqwest::RequestBuilder;

use crate::{RUN, addition, endless};

async fn reaches(events: &mut Events, position: u32) {
    while events.next().await.expect("the run ended").body != (EventBody::Queued { position }) {}
}

async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn a_newcomer_passes_a_client_who_floods_and_both_see_their_places() {
    let server = Server::with_flags(&["--jobs", "1", "--run-timeout", "1h"]).await;
    let flood = async || server.stream(&endless()).await;
    let (running, mut next, mut last) = (flood().await.until_output().await, flood().await, flood().await);
    reaches(&mut next, 1).await;
    reaches(&mut last, 2).await;

    let newcomer = server.post(RUN, &addition()).header(CLIENT_HEADER, "newcomer");
    let mut newcomer = Events::of(newcomer.send().await.unwrap()).await;
    reaches(&mut newcomer, 1).await;
    reaches(&mut last, 3).await;
    drop(next);
    reaches(&mut last, 2).await;
    drop(running);
    assert_eq!(Outcome::collect(&newcomer.rest().await)[0].status, Status::Ok);
    last.until_output().await;
}

#[tokio::test]
async fn a_full_queue_refuses_and_says_when_to_return() {
    let server = Server::with_flags(&["--jobs", "1", "--max-queue", "1", "--run-timeout", "1h"]).await;
    let (running, waiting) = (server.stream(&endless()).await, server.stream(&addition()).await);
    let refused = server.post(RUN, &addition()).send().await.unwrap();
    assert_eq!((refused.status().as_u16(), refused.headers()["retry-after"].to_str().unwrap()), (429, "1"));
    assert!(refusal(server.post("/api/v1/snippets", &addition()), 429).await.contains("--max-queue"));
    drop(running);
    assert_eq!(Outcome::collect(&waiting.rest().await)[0].status, Status::Ok);
}

#[tokio::test]
async fn runs_and_shares_have_a_rate_each() {
    let server = Server::with_flags(&["--run-rate", "1", "--share-rate", "1"]).await;
    for (route, flag) in [(RUN, "--run-rate"), ("/api/v1/snippets", "--share-rate")] {
        assert_eq!(status(server.post(route, &addition())).await, 200);
        let refused = server.post(route, &addition()).send().await.unwrap();
        let seconds: u32 = refused.headers()["retry-after"].to_str().unwrap().parse().unwrap();
        assert!(refused.status() == 429 && (1..=60).contains(&seconds));
        assert!(refused.text().await.unwrap().contains(flag));
        assert_eq!(status(server.post(route, &addition()).header(CLIENT_HEADER, "classmate")).await, 200);
    }
}

#[tokio::test]
async fn a_local_script_runs_flat_out() {
    let server = Server::start().await;
    // Twice what a client elsewhere may share in a minute.
    for _ in 0..40 {
        server.share(&addition()).await;
    }
}

#[tokio::test]
async fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
    let forwarded = ["192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.2", "192.0.2.1, 127.0.0.1"];
    for (proxy, expected) in [("198.51.100.0/24", [200, 429, 429, 429]), ("127.0.0.1", [200, 200, 429, 429])]
    {
        let server = Server::with_flags(&["--run-rate", "1", "--trusted-proxy", proxy]).await;
        for (hops, expected) in forwarded.into_iter().zip(expected) {
            let request = server.post(RUN, &addition()).header("x-forwarded-for", hops);
            assert_eq!(status(request).await, expected, "{hops} through {proxy}");
        }
    }
}

#[tokio::test]
async fn a_forwarded_address_with_a_port_has_the_default_rate() {
    let server = Server::with_flags(&["--trusted-proxy", "127.0.0.1"]).await;
    let mut ports = 1024..;
    eventually("a refusal", async || {
        let hop = format!("192.0.2.1:{}", ports.next().unwrap());
        let share = server.post("/api/v1/snippets", &addition()).header("x-forwarded-for", hop);
        (status(share).await == 429).then_some(())
    })
    .await;
}

#[tokio::test]
async fn large_requests_have_a_bound_together_which_small_ones_pass() {
    let server = Server::with_flags(&["--jobs", "1", "--run-timeout", "1h", "--max-request", "1MiB"]).await;
    let mut held = vec![server.post(RUN, &endless()).send().await.unwrap()];
    let large = RunRequest::new(" ".repeat(1_000_000));
    while held[held.len() - 1].status() == 200 {
        held.push(server.post(RUN, &large).send().await.unwrap());
    }
    assert!(held.len() > 32 && refusal(server.post(RUN, &large), 429).await.contains("large requests"));
    assert_eq!(status(server.post(RUN, &addition())).await, 200);
    drop(held);
    eventually("room", async || (status(server.post(RUN, &large)).await == 200).then_some(())).await;
}
