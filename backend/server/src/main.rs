//! `mlirplay`: the playground's server and command line. MLIR itself runs only in workers.
//!
//! [`cli`] reads the command. For `serve`, [`http`] takes the requests, [`admission`] decides whose turn it is, and
//! [`store`] keeps the shares. Every command that runs a program hands it to the [`runner`], which owns the workers and
//! turns their reports into events.

mod admission;
mod arrays;
mod cli;
mod http;
mod metrics;
mod runner;
mod store;

fn main() -> std::process::ExitCode {
    cli::main()
}
