//! `mlirplay`: the playground's server and command line. MLIR itself runs only in workers.

mod admission;
mod cli;
mod http;
mod metrics;
mod runner;
mod store;

fn main() -> std::process::ExitCode {
    cli::main()
}
