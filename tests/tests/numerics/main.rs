//! Every `math` op, float conversion and kind of reduction, held against a reference at the edges, on every target.
//!
//! Numbers go in and out as their bits, so that no parser or printer is involved, and every type can take part.

mod conversions;
mod float;
mod kernel;
mod math;
mod reductions;

use std::fmt::Debug;

use mlirplay_api::event::Status;
use mlirplay_api::request::RunRequest;
use mlirplay_targets::Target;
use mlirplay_tests::Server;

async fn server() -> Server {
    Server::with_flags(&["--compile-timeout", "100s"]).await
}

/// Calls a function from `memref`s of `i64` to one such `memref`.
async fn call(
    server: &Server,
    source: &str,
    target: Target,
    arguments: &[Vec<u64>],
) -> Result<Vec<u64>, String> {
    let signed = |bits: &Vec<u64>| format!("{:?}", bits.iter().map(|&bits| bits as i64).collect::<Vec<_>>());
    let args = Some(arguments.iter().map(signed).collect());
    let outcome =
        server.outcome(&RunRequest { args, targets: vec![target], ..RunRequest::new(source) }).await;
    if outcome.status != Status::Ok {
        return Err(format!("{:?}: {:?}", outcome.status, outcome.error()));
    }
    assert!(!outcome.results[0].cut, "the result is too long to be shown");
    Ok(outcome.results[0].elements.iter().map(|element| element.parse::<i64>().unwrap() as u64).collect())
}

/// The first wrong value of each operation, so that one run shows every fault.
#[derive(Default)]
struct Faults(Vec<String>);

impl Faults {
    fn note(&mut self, subject: impl Debug, fault: Option<String>) {
        self.0.extend(fault.map(|fault| format!("{subject:?}: {fault}")));
    }

    fn assert_none(self) {
        assert!(self.0.is_empty(), "{} faults:\n{}", self.0.len(), self.0.join("\n"));
    }
}
