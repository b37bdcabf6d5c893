//! Seeded property tests: generated programs give the same, known results on every target.

mod integer_programs;
mod round_trip;

use futures_util::{StreamExt, stream};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::{Claim, Expectation, Outcome, Snippet};
use mlirplay_targets::Target;
use mlirplay_tests::Server;
use mlirplay_tests::random::{Finding, try_contraction, try_seed};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

#[tokio::test]
async fn random_values_come_back_unchanged() {
    check_cases(round_trip::snippets()).await;
}

#[tokio::test]
async fn random_integer_programs_agree_with_rust() {
    check_cases(integer_programs::snippets()).await;
}

#[tokio::test]
async fn random_programs_of_every_dialect_agree_with_the_interpreter() {
    let server = Server::with_flags(&["--compile-timeout", "100s"]).await;
    for seed in 0..cases() {
        if let Finding::Fails(snippet) = try_seed(&server, seed).await {
            panic!("seed {seed} fails:\n{snippet}");
        }
    }
}

#[tokio::test]
async fn scheduled_contractions_of_any_shape_and_layout_agree_with_the_interpreter() {
    let server = Server::with_flags(&["--compile-timeout", "100s", "--run-timeout", "100s"]).await;
    for seed in 0..cases() {
        if let Finding::Fails(snippet) = try_contraction(&server, seed).await {
            panic!("seed {seed} fails:\n{snippet:.3000}");
        }
    }
}

/// `MLIRPLAY_CASES` asks for a longer search.
fn cases() -> u64 {
    std::env::var("MLIRPLAY_CASES").map_or(40, |cases| cases.parse().unwrap())
}

/// A snippet for every target that allows no rounding.
fn exact_snippet(source: String, args: Vec<String>, opt_level: u8, claims: Vec<Claim>) -> Snippet {
    let request = RunRequest { args: Some(args), targets: Target::ALL.into(), ..RunRequest::new(source) }
        .with_options(|options| options.opt_level = opt_level);
    let expected = claims.into_iter().map(|claim| Expectation { on: Vec::new(), claim }).collect();
    Snippet { tolerance: Some(0.0), expected, ..Snippet::new(request) }
}

/// A failing case is printed as a file for `mlirplay check`.
async fn check_cases(snippets: impl Strategy<Value = Snippet>) {
    let cases = cases();
    let server = Server::with_flags(&["--compile-timeout", "100s"]).await;
    let mut seeded = TestRunner::deterministic();
    let snippets = (0..cases).map(|_| snippets.new_tree(&mut seeded).unwrap().current());
    let failures =
        stream::iter(snippets).filter_map(|snippet| failure(snippet, &server)).collect::<Vec<_>>().await;
    assert!(failures.is_empty(), "{} of {cases} cases fail:\n\n{}", failures.len(), failures.join("\n\n"));
}

async fn failure(snippet: Snippet, server: &Server) -> Option<String> {
    let outcomes = Outcome::collect(&server.run(&snippet.request).await);
    assert_eq!(outcomes.len(), Target::ALL.len(), "a target did not finish:\n{snippet}");
    let mut faults = Vec::new();
    for outcome in &outcomes {
        let said = outcome.error().map_or("", |error| &error.message);
        faults.extend(
            snippet.check(outcome).iter().map(|fault| format!("{}: {fault} {said}\n", outcome.target)),
        );
    }
    (!faults.is_empty()).then(|| format!("{}{snippet}", faults.concat()))
}
