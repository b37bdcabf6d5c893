//! A link that was given out opens whole, or says what is wrong.

use std::cell::{Cell, RefCell};
use std::fs;
use std::net::TcpListener;
use std::path::PathBuf;
use std::time::Duration;

use futures_util::future::join_all;
use mlirplay_api::event::Status;
use mlirplay_api::reply::ShareLink;
use mlirplay_api::request::RunRequest;
use mlirplay_tests::{Server, children, eventually, mlirplay, programs, refusal};
use nix::sys::signal::{Signal, kill};

use crate::services::KEYS;
use crate::{SNIPPETS, assert_whole, open, successor};

fn store_of(server: &Server) -> PathBuf {
    server.folder().join("mlirplay/snippets")
}

#[tokio::test]
async fn every_acknowledged_link_survives_twenty_kills_amid_concurrent_shares() {
    let mut server = Server::with_flags(&["--spares", "0"]).await;
    let (numbers, acknowledged) = (Cell::new(0), RefCell::new(Vec::new()));
    for round in 0..20 {
        let share_until_killed = async || -> reqwest::Result<()> {
            loop {
                let number = numbers.replace(numbers.get() + 1);
                let response = server.post(SNIPPETS, &successor(number)).send().await?;
                assert_eq!(response.status(), 200);
                let ShareLink { id } = response.json().await?;
                acknowledged.borrow_mut().push((id, number));
            }
        };
        let before = acknowledged.borrow().len();
        let killer = async {
            eventually("some shares", async || (acknowledged.borrow().len() >= before + 3).then_some(()))
                .await;
            tokio::time::sleep(Duration::from_millis(round)).await;
            kill(server.pid(), Signal::SIGKILL).unwrap();
        };
        tokio::join!(join_all([(); 6].map(|()| share_until_killed())), killer);
        server.restart().await;
    }
    for (id, number) in acknowledged.into_inner() {
        assert_whole(&server.url, &id, number).await;
    }
    // Those that were cut off are absent or whole, and never stand in the way.
    for number in 0..numbers.get() {
        assert_whole(&server.url, &server.share(&successor(number)).await, number).await;
    }
    assert!(!server.log().contains("damaged"));
}

#[tokio::test]
async fn a_damaged_share_is_never_served_and_sharing_again_restores_it() {
    let server = Server::start().await;
    let id = server.share(&successor(41)).await;
    let file = store_of(&server).join(format!("{id}.share"));
    let intact = fs::read_to_string(&file).unwrap();
    for damaged in [&intact.replace("\"42\"", "\"43\""), &intact[..intact.len() / 2], ""] {
        fs::write(&file, damaged).unwrap();
        for route in [format!("{SNIPPETS}/{id}"), format!("/s/{id}.mlir")] {
            assert!(refusal(server.get(&route), 500).await.contains("damaged"));
        }
        assert_eq!(server.share(&successor(41)).await, id);
        assert_whole(&server.url, &id, 41).await;
    }
}

#[tokio::test]
async fn a_run_that_the_server_lost_is_not_recorded_as_the_programs_crash() {
    let server = Server::with_flags(&["--run-timeout", "1h"]).await;
    // Compiled beforehand, so that the share's run starts at once.
    let endless = RunRequest::new(programs::ENDLESS);
    drop(server.stream(&endless).await.until_output().await);
    let kill_workers = async {
        eventually("the run", async || {
            (server.metric("mlirplay_cache_hits_total").await > 0.0).then_some(())
        })
        .await;
        // A job that has reported nothing yet is quietly started again, so once may not be enough.
        loop {
            eventually("a parent", async || {
                server.get("/healthz").send().await.ok()?.error_for_status().ok()
            })
            .await;
            kill(server.workers_parent(), Signal::SIGKILL).unwrap();
            tokio::time::sleep(Duration::from_secs(2)).await;
        }
    };
    tokio::select! {
        id = server.share(&endless) => assert_eq!(open(&server.url, &id).await.recorded.outcomes, []),
        () = kill_workers => {}
    }
}

#[tokio::test]
async fn a_worker_that_is_killed_from_outside_is_not_recorded() {
    let server = Server::with_flags(&["--run-timeout", "1h", "--spares", "0"]).await;
    let kill_workers = async {
        loop {
            // One may have ended since it was listed.
            children(server.workers_parent())
                .into_iter()
                .for_each(|worker| _ = kill(worker, Signal::SIGKILL));
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    };
    let endless = RunRequest::new(programs::ENDLESS);
    tokio::select! {
        id = server.share(&endless) => assert_eq!(open(&server.url, &id).await.recorded.outcomes, []),
        () = kill_workers => {}
    }
}

#[tokio::test]
async fn a_capped_store_refuses_new_shares_until_one_is_deleted() {
    let mut server = Server::with_flags(&["--max-store", "4KiB"]).await;
    let share =
        async |server: &Server, number| server.post(SNIPPETS, &successor(number)).send().await.unwrap();
    let first = server.share(&successor(10)).await;
    let replies = join_all((11..30).map(|number| share(&server, number))).await;
    assert!(replies.iter().all(|reply| [200, 507].contains(&reply.status().as_u16())));
    let files = fs::read_dir(store_of(&server)).unwrap();
    let size: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!((2048..=4096).contains(&size), "{size}");

    server.restart().await;
    assert!(refusal(server.post(SNIPPETS, &successor(30)), 507).await.contains("--max-store"));
    assert_eq!(server.share(&successor(10)).await, first);
    let deleted = mlirplay().args(["delete", &first]).env("XDG_DATA_HOME", server.folder()).output().unwrap();
    assert!(deleted.status.success());
    eventually("room for a share", async || share(&server, 30).await.error_for_status().ok()).await;
}

#[tokio::test]
async fn a_folder_that_cannot_be_written_stops_shares_but_not_runs() {
    let server = Server::start().await;
    fs::write(server.folder().join("mlirplay"), "a file in the folder's place").unwrap();
    let message = refusal(server.post(SNIPPETS, &successor(1)), 503).await;
    assert_eq!(message, "the snippet store is not available");
    assert!(server.log().contains("Not a directory"));
    assert_eq!(server.outcome(&successor(1)).await.status, Status::Ok);
}

#[tokio::test]
async fn an_unreachable_bucket_is_not_taken_for_an_unknown_link() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let server = Server::launch(&["--store", "s3://links/a", "--s3-endpoint", &endpoint], &KEYS).await;
    refusal(server.post(SNIPPETS, &successor(1)), 503).await;
    refusal(server.get(&format!("{SNIPPETS}/{}", "0".repeat(20))), 503).await;
    assert!(!server.log().contains(KEYS[1].1));
}

#[test]
fn a_bucket_takes_no_keys_but_its_own() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    let mut delete = mlirplay();
    delete.args(["delete", &"0".repeat(20), "--store", "s3://links", "--s3-endpoint", &endpoint]).env_clear();
    delete.envs([
        ("AWS_ACCESS_KEY_ID", "a"),
        ("AWS_SECRET_ACCESS_KEY", "b"),
        ("AWS_METADATA_ENDPOINT", &endpoint),
    ]);
    let output = delete.output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains(KEYS[0].0));
}
