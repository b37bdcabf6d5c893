//! Every snippet file of the tests and the examples does what its header expects. Each is a test, named by its path.
//!
//! `mlirplay check FILE` does the same for one file.

use std::fs;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Failed, Trial};
use mlirplay_api::snippet::{ALL_IN_VERSION_1, Outcome, Snippet};
use mlirplay_targets::Target;
use mlirplay_tests::{Server, root, snippet_files};
use tokio::runtime::Runtime;

fn main() -> ExitCode {
    let runtime = Runtime::new().unwrap();
    // A busy machine must not turn a slow compilation into a timeout.
    let server = Arc::new(runtime.block_on(Server::with_flags(&["--compile-timeout", "100s"])));
    let trial = |file: std::path::PathBuf| {
        let (server, runtime) = (server.clone(), runtime.handle().clone());
        let name = file.strip_prefix(root()).unwrap().display().to_string();
        Trial::test(name, move || runtime.block_on(check(&file, &server)))
    };
    let trials = ["tests/snippets", "www/examples"].into_iter().flat_map(snippet_files).map(trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

async fn check(file: &Path, server: &Server) -> Result<(), Failed> {
    let mut snippet = Snippet::parse(&fs::read_to_string(file)?)?;
    if let Some(unread) = snippet.unread_expectation() {
        return Err(unread.message.into());
    }
    if snippet.expected.is_empty() {
        return Err("it expects nothing".into());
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
