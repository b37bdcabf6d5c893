//! A classroom at once, with one run in ten misbehaving and some clients leaving or reading slowly.
//!
//! The full form runs on request: `./dev exec cargo test -p mlirplay-tests --test workers -- --ignored --nocapture`.

use std::collections::BTreeMap;
use std::fs;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use mlirplay_api::event::Status;
use mlirplay_api::reply::Refusal;
use mlirplay_api::snippet::Outcome;
use mlirplay_targets::Target;
use mlirplay_tests::{Events, Server, eventually, programs, request};
use reqwest::StatusCode;
use tempfile::TempDir;
use tokio::time::sleep;

use crate::processes::{descriptors, heap_kib, until_workers};
use crate::programs::{FLOOD, WILD_STORE, adding};
use crate::{assert_ends, result};

const FLAGS: [&str; 10] = [
    "--run-timeout",
    "3s",
    "--compile-timeout",
    "100s",
    "--max-output",
    "256KiB",
    "--max-cache",
    "1MiB",
    "--max-queue",
    "80",
];
/// Two of each kind of spare: a compiler for each target, two emulators, an interpreter and clang.
const IDLE_WORKERS: usize = 16;
/// What the allocator may keep beyond the peak of the first part of the test.
const GROWTH_KIB: u64 = 32 << 10;

/// Makes one request, checks how it ends, and says how.
async fn take_turn(server: &Server, client: u64, number: u64) -> &'static str {
    let target = Target::ALL[(number / 30 + number % 7) as usize % Target::ALL.len()];
    let misbehaviour = match number % 30 {
        0 => Some((programs::ENDLESS, Status::Timeout)),
        10 => Some((WILD_STORE, Status::Crashed)),
        20 => Some((FLOOD, Status::OutputLimit)),
        _ => None,
    };
    let run = match misbehaviour {
        Some((source, _)) => request(source, target, &[]),
        None => request(&adding(number), target, &[&client.to_string()]),
    };
    let post =
        server.post("/api/v1/run", &run).header("X-Mlirplay-Client", client).header("Connection", "close");
    let response = post.send().await.unwrap();
    if response.status() == StatusCode::TOO_MANY_REQUESTS {
        let pause = response.headers()["Retry-After"].to_str().unwrap().parse().unwrap();
        assert!(!response.json::<Refusal>().await.unwrap().message.is_empty());
        sleep(Duration::from_secs(pause)).await;
        return "refused";
    }
    let mut stream = Events::of(response).await;
    if number % 13 == 5 {
        stream.next().await;
        return "left early";
    }
    if number % 11 == 9 {
        sleep(Duration::from_millis(500)).await;
    }
    let outcome = Outcome::of(0, &stream.rest().await).expect("every run ends with `done`");
    match misbehaviour {
        Some((_, status)) => assert_ends(&outcome, status, &[]),
        None => assert_eq!(result(&outcome), (number + client).to_string()),
    }
    outcome.status.name()
}

/// Each client takes turns while `goes_on` says so of its count. Their numbers start at `first`.
async fn lesson(server: &Server, clients: u64, first: u64, goes_on: impl Fn(u64) -> bool) {
    let attend = async |client| {
        let mut endings = Vec::new();
        for turn in (0..).take_while(|&turn| goes_on(turn)) {
            endings.push(take_turn(server, client, first + turn * (clients + 1) + client).await);
        }
        endings
    };
    let mut tally = BTreeMap::new();
    for ending in join_all((0..clients).map(attend)).await.concat() {
        *tally.entry(ending).or_insert(0) += 1;
    }
    println!("{clients} clients: {tally:?}");
    assert!(tally["ok"] >= clients);
}

async fn check_two_lessons<F: Fn(u64) -> bool>(clients: u64, mut schedule: impl FnMut() -> F) {
    let temporary = TempDir::new().unwrap();
    let server = Server::launch(&FLAGS, &[("TMPDIR", temporary.path().to_str().unwrap())]).await;
    until_workers(&server, IDLE_WORKERS).await;
    let processes = [server.pid(), server.workers_parent()];
    // The last spare may still be on its way. A leak would cost a descriptor for each of many runs.
    let idle_descriptors = processes.map(|pid| descriptors(pid) + 8);

    let mut heaps = Vec::new();
    for first in [0, 30_000_000] {
        lesson(&server, clients, first, schedule()).await;
        until_workers(&server, IDLE_WORKERS).await;
        let is_at_rest =
            || processes.map(descriptors).iter().zip(&idle_descriptors).all(|(now, idle)| now <= idle);
        eventually("descriptors to be closed", async || is_at_rest().then_some(())).await;
        heaps.push(processes.map(heap_kib));
    }
    println!("heap of the server and of the workers' parent after each half, in KiB: {heaps:?}");
    assert!(heaps[0].iter().zip(&heaps[1]).all(|(early, late)| *late <= early + GROWTH_KIB));
    assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 0);
    assert_eq!(server.workers_parent(), processes[1]);
}

#[tokio::test]
async fn a_small_class_gets_its_own_answers_and_leaves_nothing_behind() {
    check_two_lessons(20, || |turn| turn < 3).await;
}

#[tokio::test]
#[ignore = "takes two minutes and all cores"]
async fn a_full_class_gets_its_own_answers_and_leaves_nothing_behind() {
    let for_a_minute = || {
        let start = Instant::now();
        move |_| start.elapsed() < Duration::from_secs(60)
    };
    check_two_lessons(100, for_a_minute).await;
}
