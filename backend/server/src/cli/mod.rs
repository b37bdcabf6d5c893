//! The command line: its commands, and their exit statuses.
//!
//! Each command has a file of its name. All that run a program start a runner of their own, so they need no server and confine
//! a program just as it does. `request` makes a request of a file and the flags, and `report` prints the events.

mod caller;
mod calls;
mod check;
mod compare;
mod debugging;
mod diagnostics;
mod doctor;
mod files;
mod input;
mod junit;
mod limits;
mod link;
mod loaded;
mod options;
mod reduce;
mod references;
mod report;
mod request;
mod rewrite;
mod run;
mod sections;
mod serve;
mod share;
mod table;
mod verdict;
mod weights;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use mlirplay_targets::Target;

use verdict::{Verdict, print};

#[derive(Parser)]
#[command(about = format!("A playground for MLIR: call any function on {}", Target::labels("and", |_| true)))]
#[command(version, after_help = "Exit status: 0 for success, 1 for a failed run or check, 2 for misuse.")]
enum Command {
    /// Serve the page and the HTTP API
    Serve(Box<serve::Flags>),
    /// Run a function from a file or a link, and show its results
    Run(Box<run::Flags>),
    /// Run two versions of a program, and compare their results, times and code
    Compare(Box<compare::Flags>),
    /// Shrink a miscompiled program and its pipeline, and print a report of it
    Reduce(Box<reduce::Flags>),
    /// Verify what snippet files expect, on every target that they name
    Check(check::Flags),
    /// Share a file on a server, and print its link
    Share(share::ShareFlags),
    /// Remove a shared snippet from the store
    Delete(share::DeleteFlags),
    /// Report on the toolchain, the sandbox, each target and the store
    Doctor(doctor::Flags),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the OpenAPI description of the HTTP API
    Openapi,
}

#[tokio::main]
pub async fn main() -> ExitCode {
    let verdict = Command::parse().execute().await.unwrap_or_else(|error| {
        // As in `mlirplay run … | head`, whose reader has all that it wants.
        let reader_left = error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe);
        if !reader_left {
            diagnostics::print_error(&error);
        }
        Verdict::of_error(&error)
    });
    ExitCode::from(verdict as u8)
}

impl Command {
    async fn execute(self) -> Result<Verdict> {
        match self {
            Self::Serve(flags) => serve::serve(*flags).await,
            Self::Run(flags) => run::run(*flags).await,
            Self::Compare(flags) => compare::compare(*flags).await,
            Self::Reduce(flags) => reduce::reduce(*flags).await,
            Self::Check(flags) => check::check(flags).await,
            Self::Share(flags) => share::share(flags).await,
            Self::Delete(flags) => share::delete(flags).await,
            Self::Doctor(flags) => doctor::doctor(flags).await,
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "mlirplay", &mut script);
                print(String::from_utf8_lossy(&script).trim_end())
            }
            Self::Openapi => print(crate::http::openapi::json()),
        }
    }
}

#[test]
fn the_flags_are_consistent() {
    Command::command().debug_assert();
}
