//! `mlirplay-worker`: the parent that forks workers, and everything that a worker does.
//!
//! Only `mlirplay` starts it, with its settings as the one argument and a socket as standard input.

mod channel;
mod compiler;
mod convention;
mod descriptors;
mod memory;
mod parent;
mod spare;
mod target;

use std::process::ExitCode;

fn main() -> ExitCode {
    let Some(settings) = std::env::args().nth(1).and_then(|json| serde_json::from_str(&json).ok()) else {
        eprintln!("mlirplay-worker is started by mlirplay, and is of no use alone; try `mlirplay --help`");
        return ExitCode::from(2);
    };
    match parent::serve(&settings) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("mlirplay-worker: {error:#}");
            ExitCode::FAILURE
        }
    }
}
