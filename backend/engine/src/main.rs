//! `mlirplay-worker`: the processes in which programs are compiled and run.
//!
//! One [`parent`] loads MLIR and forks workers, and never sees a request. Each worker confines itself, warms up as a
//! [`spare`], and serves one job: it compiles with `mlirplay-compiler`, and its target's [`runner`] links and loads the
//! code. From then on the C library in `runtime/` holds the channel to the server, makes the call and reports on it.
//!
//! Only `mlirplay` starts this program, with its settings as the one argument and a socket as standard input.

mod channel;
mod clang;
mod converter;
mod descriptors;
mod host;
mod memory;
mod parent;
mod runner;
mod spare;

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
