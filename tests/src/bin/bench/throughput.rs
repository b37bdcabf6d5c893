//! Runs per second, with several clients that never pause and never send a source twice.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use mlirplay_api::request::RunRequest;
use mlirplay_targets::Target;
use mlirplay_tests::Server;

use crate::client::{edited, timed};
use crate::stock::{Example, examples};

const CLIENTS: usize = 8;
const TURNS: usize = 2;
const TURN: Duration = Duration::from_secs(6);

pub async fn measure() {
    let server = Server::start().await;
    let examples = examples(&server).await;
    for target in [Target::X86_64, Target::Riscv64] {
        let (mut stock, mut ours) = (0.0, 0.0);
        for _ in 0..TURNS {
            stock += with_stock_tools(&examples, target) / TURNS as f64;
            ours += with_playground(&examples, target, &server).await / TURNS as f64;
            // Lets the server finish its spares, so that it takes nothing from the stock tools.
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
        println!(
            "{CLIENTS} clients on {target}: {ours:.1} runs/s, stock tools {stock:.1} runs/s: {:.1}x",
            ours / stock
        );
    }
}

/// The examples in a ring, from a different start for each client, until the turn is over.
fn work(examples: &[Example], client: usize, started: Instant) -> impl Iterator<Item = &Example> {
    examples
        .iter()
        .cycle()
        .skip(client * examples.len() / CLIENTS)
        .take_while(move |_| started.elapsed() < TURN)
}

fn with_stock_tools(examples: &[Example], target: Target) -> f64 {
    let started = Instant::now();
    let client = |client| {
        work(examples, client, started).map(|example| example.stock(target)).collect::<Vec<_>>().len()
    };
    let runs: usize = std::thread::scope(|scope| {
        let clients: Vec<_> = (0..CLIENTS).map(|at| scope.spawn(move || client(at))).collect();
        clients.into_iter().map(|client| client.join().unwrap()).sum()
    });
    runs as f64 / started.elapsed().as_secs_f64()
}

async fn with_playground(examples: &[Example], target: Target, server: &Server) -> f64 {
    let started = Instant::now();
    let client = async |client| {
        let mut runs = 0;
        for example in work(examples, client, started) {
            timed(server, &RunRequest { targets: vec![target], ..edited(&example.request) }).await;
            runs += 1;
        }
        runs
    };
    let runs: usize = join_all((0..CLIENTS).map(client)).await.into_iter().sum();
    runs as f64 / started.elapsed().as_secs_f64()
}
