//! Shares: what they hold, and that they last.

mod callers;
mod cluster;
mod durability;
mod links;
mod permissions;
mod releases;
mod services;

use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Share;
use mlirplay_targets::Target;
use mlirplay_tests::{http_client, programs, request};

const SNIPPETS: &str = "/api/v1/snippets";

/// A different request for each `number`, whose result is one more.
fn successor(number: usize) -> RunRequest {
    request(programs::ADD, Target::X86_64, &[&number.to_string(), "1"])
}

async fn open(server_url: &str, id: &str) -> Share {
    let response = http_client().get(format!("{server_url}{SNIPPETS}/{id}")).send().await.unwrap();
    assert_eq!(response.status(), 200, "{id}");
    response.json().await.unwrap()
}

async fn assert_whole(server_url: &str, id: &str, number: usize) {
    let share = open(server_url, id).await;
    assert_eq!(share.request, successor(number));
    assert_eq!(share.recorded.outcomes[0].results[0].elements, [(number + 1).to_string()]);
}
