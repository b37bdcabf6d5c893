//! Random programs over every dialect that the interpreter knows, for holding it and the compiler against each other.
//!
//! None has undefined behaviour: divisors, shift distances, indices and floats that become integers all go through
//! guards, and memory is written before it is read. So a run that does not end `ok` shows a fault on one side.

mod builder;
mod contractions;
mod control;
mod memrefs;
mod numbers;
mod structured;
mod tensors;
mod types;
mod vectors;

use mlirplay_api::event::Status;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::{Outcome, Snippet};
use mlirplay_api::verification::Verified;
use mlirplay_targets::Target;

use crate::Server;
use crate::programs::BEYOND_THE_INTERPRETER;
use builder::{Builder, Statement};
pub use contractions::contraction;

/// How many a whole program has.
const STATEMENTS: usize = 16;

const KINDS: [&[Statement]; 6] =
    [numbers::ALL, control::ALL, tensors::ALL, structured::ALL, memrefs::ALL, vectors::ALL];

/// A program with fewer statements is the start of one with more, from the same seed.
pub fn program(seed: u64, statements: usize) -> RunRequest {
    let mut builder = Builder::new(seed, &KINDS);
    let (opt_level, vlen) = (builder.pick(&[0, 2, 2, 3]), builder.pick(&[128, 256]));
    let (mut source, args) = builder.finish(statements);
    // Compiled checks must raise no false alarm either.
    if seed.is_multiple_of(8) {
        source += BEYOND_THE_INTERPRETER;
    }
    RunRequest { args: Some(args), targets: Target::ALL.into(), ..RunRequest::new(source) }
        .with_options(|options| (options.opt_level, options.vlen) = (opt_level, vlen))
}

pub enum Finding {
    Agrees {
        up_to_rounding: bool,
    },
    /// The shortest start of the program that fails, as a snippet whose description says how.
    Fails(String),
}

pub async fn try_seed(server: &Server, seed: u64) -> Finding {
    let mut failure = match run(server, program(seed, STATEMENTS)).await {
        Ok(up_to_rounding) => return Finding::Agrees { up_to_rounding },
        Err(failure) => failure,
    };
    let (mut passing, mut failing) = (0, STATEMENTS);
    while failing - passing > 1 {
        let middle = usize::midpoint(passing, failing);
        match run(server, program(seed, middle)).await {
            Ok(_) => passing = middle,
            Err(shorter) => (failing, failure) = (middle, shorter),
        }
    }
    Finding::Fails(failure)
}

/// As [`try_seed`], for one large op.
pub async fn try_contraction(server: &Server, seed: u64) -> Finding {
    run(server, contraction(seed))
        .await
        .map_or_else(Finding::Fails, |up_to_rounding| Finding::Agrees { up_to_rounding })
}

/// Whether some target differs by rounding, or else the failure.
async fn run(server: &Server, request: RunRequest) -> Result<bool, String> {
    let outcomes = Outcome::collect(&server.run(&request).await);
    assert_eq!(outcomes.len(), request.targets.len(), "each variant ends in `done`");
    let describe = |outcome: &Outcome| {
        let said = outcome
            .error()
            .or(outcome.diagnostics.first())
            .map(|it| format!("line {}: {}", it.line.unwrap_or(0), it.message));
        format!(
            "{}: {}: {}",
            outcome.target,
            outcome.status.name(),
            said.or(outcome.verification.remark.clone()).unwrap_or_default()
        )
    };
    let wanted =
        if request.source.ends_with(BEYOND_THE_INTERPRETER) { Verified::Checks } else { Verified::Source };
    let failed = outcomes.iter().filter(|it| {
        it.status != Status::Ok || it.verification.verified != Some(wanted) || !it.diagnostics.is_empty()
    });
    let failures: Vec<_> = failed.map(describe).collect();
    if failures.is_empty() {
        Ok(outcomes.iter().any(|outcome| outcome.verification.rounding))
    } else {
        Err(Snippet { description: Some(failures.join("\n")), ..Snippet::new(request) }.to_string())
    }
}
