//! Every snippet file of the tests and the examples does what its header expects, on every target it names.
//!
//! `mlirplay check FILE` does the same for one file.

use std::fs;
use std::path::Path;

use futures_util::{StreamExt, stream};
use mlirplay_model::snippet::{Outcome, Snippet};
use mlirplay_tests::{Server, root, snippet_files};

#[tokio::test]
async fn test_snippets_meet_their_expectations() {
    check_folder("tests/snippets").await;
}

#[tokio::test]
async fn examples_meet_their_expectations() {
    check_folder("www/examples").await;
}

async fn check_folder(folder: &str) {
    let files = snippet_files(folder);
    // A busy machine must not turn a slow compilation into a timeout.
    let server = Server::with_flags(&["--compile-timeout", "100s"]).await;
    let faults = stream::iter(&files).map(|file| faults_of(file, &server)).buffered(2).concat().await;
    assert!(
        faults.is_empty(),
        "{} faults in {} files:\n\n{}",
        faults.len(),
        files.len(),
        faults.join("\n\n")
    );
}

async fn faults_of(file: &Path, server: &Server) -> Vec<String> {
    let name = file.strip_prefix(root()).unwrap().display();
    let snippet = match Snippet::parse(&fs::read_to_string(file).unwrap()) {
        Ok(snippet) if snippet.expected.is_empty() => return vec![format!("{name} expects nothing")],
        Ok(snippet) if let Some(unread) = snippet.unread_expectation() => {
            return vec![format!("{name}: {}", unread.message)];
        }
        Ok(snippet) => snippet,
        Err(error) => return vec![format!("{name}: {error}")],
    };
    let events = server.run(&snippet.request).await;
    let fault = |&target| {
        let Some(outcome) = Outcome::of(target, &events) else {
            return Some(format!("{name} on {target}: the last event is not `done`"));
        };
        let differences: Vec<_> = snippet.check(&outcome).iter().map(ToString::to_string).collect();
        let said: String = outcome.diagnostics.iter().map(|it| format!("\n  said: {}", it.message)).collect();
        (!differences.is_empty()).then(|| format!("{name} on {target}: {}{said}", differences.join("\n")))
    };
    snippet.request.targets.iter().filter_map(fault).collect()
}
