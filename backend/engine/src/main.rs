//! `mlirplay-worker`: the parent that forks workers, and everything that a worker does.
//!
//! Only `mlirplay` starts it, with its limits and a cache folder as arguments, and a socket as standard input.

mod channel;
mod compiler;
mod convention;
mod descriptors;
mod parent;
mod spare;
mod target;

use std::process::ExitCode;

fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1);
    let Some(limits) = arguments.next().and_then(|limits| serde_json::from_str(limits.to_str()?).ok()) else {
        eprintln!("mlirplay-worker is started by mlirplay, and is of no use alone; try `mlirplay --help`");
        return ExitCode::from(2);
    };
    match parent::serve(limits, arguments.next().map(Into::into)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("mlirplay-worker: {error:#}");
            ExitCode::FAILURE
        }
    }
}
