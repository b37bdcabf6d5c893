//! How a command ends, and the little else that all commands share.

use std::io::{self, Write};

use anyhow::Result;

/// How a command ended that has already said why.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Success = 0,
    Failure = 1,
    Misuse = 2,
}

impl Verdict {
    pub(super) fn of(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }

    pub(super) fn of_error(error: &anyhow::Error) -> Self {
        if error.is::<Misuse>() { Self::Misuse } else { Self::Failure }
    }
}

/// The fault is in the command line, not in the program or the machine.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Misuse(String);

pub(super) fn misuse(cause: impl std::fmt::Display) -> anyhow::Error {
    Misuse(format!("{cause:#}")).into()
}

/// Unlike `println!`, this does not panic when the reader has left.
pub(super) fn print(line: impl std::fmt::Display) -> Result<Verdict> {
    writeln!(io::stdout(), "{line}")?;
    Ok(Verdict::Success)
}

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
