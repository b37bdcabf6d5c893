//! Every snippet file of the tests and the examples does what its header expects. Each is a test, named by its path.
//!
//! `mlirplay check FILE` does the same for one file.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Failed, Trial};
use mlirplay_api::snippet::{ALL_IN_VERSION_1, Outcome, Snippet};
use mlirplay_targets::Target;
use mlirplay_tests::programs::BEYOND_THE_INTERPRETER;
use mlirplay_tests::{Server, root, snippet_files};
use tokio::runtime::Runtime;

fn main() -> ExitCode {
    let runtime = Runtime::new().unwrap();
    // A busy machine must not turn a slow compilation or run into a timeout.
    let server = Arc::new(runtime.block_on(Server::with_flags(&[
        "--compile-timeout",
        "100s",
        "--run-timeout",
        "30s",
    ])));
    let trial = |file: PathBuf, is_interpreted: bool| {
        let (server, runtime) = (server.clone(), runtime.handle().clone());
        let how = if is_interpreted { "" } else { " with compiled checks" };
        let name = format!("{}{how}", file.strip_prefix(root()).unwrap().display());
        Trial::test(name, move || runtime.block_on(check(&file, is_interpreted, &server)))
    };
    let all = ["tests/snippets", "www/examples"].into_iter().flat_map(snippet_files);
    // What these show, the interpreter and the compiled checks each have to find.
    let again = snippet_files("tests/snippets/checked").into_iter().map(|file| trial(file, false));
    let trials = all.map(|file| trial(file, true)).chain(again).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

async fn check(file: &Path, is_interpreted: bool, server: &Server) -> Result<(), Failed> {
    let mut snippet = Snippet::parse(&fs::read_to_string(file)?)?;
    if let Some(unread) = snippet.unread_expectation() {
        return Err(unread.message.into());
    }
    if snippet.expected.is_empty() {
        return Err("it expects nothing".into());
    }
    if !is_interpreted {
        snippet.request.source += BEYOND_THE_INTERPRETER;
    }
    // What holds on the first three targets has to hold on every later one too.
    if ALL_IN_VERSION_1.iter().all(|target| snippet.request.targets.contains(target)) {
        snippet.request.targets = Target::ALL.into();
    }
    let outcomes = Outcome::collect(&server.run(&snippet.request).await);
    assert_eq!(outcomes.len(), snippet.request.targets.len(), "each variant ends in `done`");
    let fault = |outcome: &Outcome| {
        let differences: Vec<_> = snippet.check(outcome).iter().map(ToString::to_string).collect();
        let said: String = outcome.diagnostics.iter().map(|it| format!("\n  said: {}", it.message)).collect();
        (!differences.is_empty()).then(|| format!("on {}: {}{said}", outcome.target, differences.join("\n")))
    };
    let faults: Vec<_> = outcomes.iter().filter_map(fault).collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}
