//! Whichever process dies, the server carries on and no worker outlives it.

use mlirplay_api::event::Status;
use mlirplay_api::snippet::Outcome;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, children, eventually, programs, request};
use nix::sys::signal::{Signal, kill};

use crate::processes::{until_ended, until_workers, workers};
use crate::programs::slow_to_compile;
use crate::{assert_ends, result};

/// With `--spares 1`: a compiler for each target, two emulators, an interpreter and clang.
const SPARES: usize = 8;

async fn assert_all_targets_work(server: &Server) {
    for target in Target::ALL {
        assert_eq!(result(&server.outcome(&request(programs::ADD, target, &["1", "2"])).await), "3");
    }
}

#[tokio::test]
async fn killing_the_workers_parent_heals_by_itself() {
    let server = Server::with_flags(&["--spares", "1", "--run-timeout", "1000s"]).await;
    for restarts in [1.0, 2.0] {
        let running =
            server.stream(&request(programs::ENDLESS, Target::Riscv64, &[])).await.until_output().await;
        let orphans = workers(&server);
        kill(server.workers_parent(), Signal::SIGKILL).unwrap();

        let interrupted = Outcome::of(0, &running.rest().await).unwrap();
        assert_ends(&interrupted, Status::InternalError, &["not at fault"]);
        assert_all_targets_work(&server).await;
        until_ended(&orphans).await;
        until_workers(&server, SPARES).await;
        assert_eq!(server.metric("mlirplay_parent_restarts_total").await, restarts);
    }
}

#[tokio::test]
async fn a_worker_that_is_killed_from_outside_is_the_servers_fault() {
    let flags = ["--spares", "0", "--run-timeout", "1h", "--compile-timeout", "1h", "--max-memory", "16GiB"];
    let server = Server::with_flags(&flags).await;
    for signal in [Signal::SIGKILL, Signal::SIGTERM, Signal::SIGINT] {
        for target in Target::ALL {
            until_workers(&server, 0).await;
            let running = server.stream(&request(programs::ENDLESS, target, &[])).await.until_output().await;
            workers(&server).into_iter().for_each(|worker| kill(worker, signal).unwrap());
            let outcome = Outcome::of(0, &running.rest().await).unwrap();
            assert_ends(&outcome, Status::InternalError, &["killed from outside", signal.as_str()]);
        }
        until_workers(&server, 0).await;
        let compiling = server.stream(&slow_to_compile()).await;
        kill(until_workers(&server, 1).await[0], signal).unwrap();
        let outcome = Outcome::of(0, &compiling.rest().await).unwrap();
        assert_ends(&outcome, Status::InternalError, &["killed from outside"]);
    }
    assert!(server.log().contains("the server failed a run"));
}

#[tokio::test]
async fn a_spare_that_has_died_gets_no_job() {
    let server = Server::with_flags(&["--spares", "1"]).await;
    let settled = async || (server.metric("mlirplay_spare_workers").await == SPARES as f64).then_some(());
    eventually("the spares to start", settled).await;
    let spares = until_workers(&server, SPARES).await;
    for &spare in &spares {
        // The last may be the worker of the server's self-test, which has gone by now.
        kill(spare, Signal::SIGKILL).ok();
    }
    until_ended(&spares).await;
    eventually("the spares to be missed", async || {
        (server.metric("mlirplay_spare_workers").await < SPARES as f64).then_some(())
    })
    .await;
    assert_all_targets_work(&server).await;
}

#[tokio::test]
async fn no_worker_outlives_the_server() {
    for signal in [Signal::SIGKILL, Signal::SIGTERM] {
        let server = Server::with_flags(&["--run-timeout", "1000s", "--drain-timeout", "100ms"]).await;
        let mut running = Vec::new();
        for target in [Target::X86_64, Target::Riscv64] {
            running.push(server.stream(&request(programs::ENDLESS, target, &[])).await.until_output().await);
        }
        let family = [children(server.pid()), workers(&server)].concat();
        kill(server.pid(), signal).unwrap();
        until_ended(&family).await;
    }
}
