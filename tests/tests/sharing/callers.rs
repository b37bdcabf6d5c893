//! Shares that have a caller.

use std::fs;
use std::process::Command;

use mlirplay_api::caller::{CallerLanguage, CallerSource};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Snippet;
use mlirplay_tests::programs::ADD;
use mlirplay_tests::{Server, mlirplay, refusal};

use crate::{SNIPPETS, open};

const MAIN: &str =
    "#include <stdio.h> \r\nint add(int, int); // 大\n\nint main(void) { printf(\"%d\", add(1, 2)); }\n";

fn calling(language: CallerLanguage, source: &str) -> RunRequest {
    RunRequest { caller: Some(CallerSource { language, source: source.to_owned() }), ..RunRequest::new(ADD) }
}

#[tokio::test]
async fn a_link_and_its_file_restore_the_caller_and_expect_what_it_did() {
    let server = Server::start().await;
    let mistaken = MAIN.replace("(int, int)", "(double, double)");
    for (source, expected) in [(MAIN, "// expect output: 3\n"), (&mistaken, "// expect caller line: 2\n")] {
        let request = calling(CallerLanguage::C, source);
        let id = server.share(&request).await;
        assert_eq!(open(&server.url, &id).await.request, request);

        let file = server.get(&format!("/s/{id}.mlir")).send().await.unwrap().text().await.unwrap();
        assert_eq!(Snippet::parse(&file).unwrap().request, request);
        assert!(file.contains(expected), "{file}");
        let path = server.folder().join("shared.mlir");
        fs::write(&path, file).unwrap();
        assert!(Command::new("mlir-opt-22").arg(&path).output().unwrap().status.success());
        assert!(mlirplay().arg("check").arg(&path).output().unwrap().status.success());
    }
}

#[tokio::test]
async fn the_caller_and_its_language_decide_the_link_and_count_towards_its_size() {
    let server = Server::with_flags(&["--max-snippet", "4KiB"]).await;
    let mut ids = vec![server.share(&RunRequest::new(ADD)).await];
    for (language, source) in [(CallerLanguage::C, ""), (CallerLanguage::Cpp, ""), (CallerLanguage::C, "\n")]
    {
        let id = server.share(&calling(language, source)).await;
        assert!(!ids.contains(&id), "{language:?} {source:?}");
        ids.push(id);
    }
    let large = calling(CallerLanguage::C, &";".repeat(5000));
    assert!(refusal(server.post(SNIPPETS, &large), 413).await.contains("--max-snippet"));
}
