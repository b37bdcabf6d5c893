//! Two servers behind nginx, on one S3 store.

use std::fs;

use futures_util::future::join_all;
use mlirplay_api::reply::ShareLink;
use mlirplay_api::request::RunRequest;
use mlirplay_tests::{Events, Server, http_client, mlirplay, programs, refusal};

use crate::services::{KEYS, Service};
use crate::{SNIPPETS, assert_whole, open, successor};

const SITE: &str = "play.example.org";

#[tokio::test]
async fn two_servers_behind_nginx_are_one_playground() {
    let s3 = Service::s3().await;
    let own =
        ["--allow-host", SITE, "--trusted-proxy", "127.0.0.1", "--run-timeout", "1h", "--max-store", "1MiB"];
    let flags = [&s3.store_flags()[..], &own].concat();
    let (mut first, second) = tokio::join!(Server::launch(&flags, &KEYS), Server::launch(&flags, &KEYS));
    let nginx = Service::nginx([&first.url, &second.url]).await;
    let post = async |route: &str, request: RunRequest| {
        let post = http_client().post(format!("{}{route}", nginx.url)).json(&request);
        post.header("host", SITE).header("origin", format!("http://{SITE}")).send().await.unwrap()
    };
    let share = async |number| {
        (post(SNIPPETS, successor(number)).await.json::<ShareLink>().await.unwrap().id, number)
    };

    let id = first.share(&successor(0)).await;
    assert_whole(&second.url, &id, 0).await;
    assert_one_recording_wins(&first, &second).await;
    let environment = fs::read_to_string(format!("/proc/{}/environ", first.workers_parent()));
    // Only root may read that of a process which has made itself undumpable.
    assert_eq!(environment.unwrap_or_default(), "");

    // The program never ends, so its output can only have come through unbuffered.
    Events::of(post("/api/v1/run", RunRequest::new(programs::ENDLESS)).await).await.until_output().await;
    assert_eq!(http_client().get(format!("{}/metrics", nginx.url)).send().await.unwrap().status(), 403);

    let mut links = join_all((1..9).map(share)).await;
    first.kill();
    links.extend(join_all((9..13).map(share)).await);
    for (id, number) in links {
        assert_whole(&nginx.url, &id, number).await;
    }

    let delete =
        || mlirplay().args(["delete", &id]).args(s3.store_flags()).envs(KEYS).output().unwrap().status;
    assert_eq!([delete().code(), delete().code()], [Some(0), Some(1)]);
    refusal(second.get(&format!("{SNIPPETS}/{id}")), 404).await;
}

/// Each server's run of this gives another result, and a link must never change.
async fn assert_one_recording_wins(first: &Server, second: &Server) {
    let clock = RunRequest::new(programs::CLOCK);
    let share_and_open = async |server: &Server| open(&server.url, &server.share(&clock).await).await;
    let (one, other) = tokio::join!(share_and_open(first), share_and_open(second));
    assert_eq!(one, other);
}
