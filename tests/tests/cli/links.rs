//! `mlirplay share` and `mlirplay delete`, and links as input.

use mlirplay_tests::programs::{ADD, CLOCK, ENDLESS, MISTYPED};
use mlirplay_tests::{Server, refusal};

use crate::Desk;

#[tokio::test]
async fn a_shared_file_runs_from_its_link_until_it_is_deleted() {
    let (mut server, desk) = (Server::start().await, Desk::with(&[("add.mlir", ADD)]));
    let share =
        ["share", "add.mlir", "--arg", "20", "--arg", "22", "--target", "riscv64", "--server", &server.url];
    let link = desk.run(&share).ends(0, &[]).stdout.trim_end().to_owned();
    let id = link.strip_prefix(&format!("{}/s/", server.url)).unwrap();

    for form in [format!("{link}#tab=results"), format!("{link}.mlir"), link.replace("/s/", "/embed/")] {
        assert_eq!(desk.run(&["run", &form]).ends(0, &["riscv64: reproduced"]).stdout, "result 0  i32  42\n");
    }
    let changed = desk.run(&["run", &link, "--arg", "1", "--arg", "1"]).ends(0, &["i32  2"]);
    assert!(!changed.stderr.contains("recorded"));
    desk.run(&["check", &link]).ends(0, &["1 passed"]);

    let store = server.folder().join("mlirplay/snippets");
    let store = store.to_str().unwrap();
    desk.run(&["delete", &link, "--store", store]).ends(0, &["deleted"]);
    refusal(server.get(&format!("/api/v1/snippets/{id}")), 404).await;
    desk.run(&["delete", id, "--store", store]).ends(1, &["holds no snippet"]);
    desk.run(&["run", &link]).ends(1, &["no snippet has this id"]);

    server.kill();
    desk.run(&["run", &link]).ends(1, &["cannot reach"]);
}

#[tokio::test]
async fn a_link_that_no_longer_reproduces_says_so() {
    let (server, desk) = (Server::start().await, Desk::with(&[("stdin", CLOCK)]));
    let link = desk.run(&["share", "-", "--server", &server.url]).ends(0, &[]).stdout;
    desk.run(&["run", link.trim_end()])
        .ends(0, &["x86_64: differs from what was recorded", "result 0: expected"]);
    desk.run(&["check", link.trim_end()]).ends(1, &["result 0: expected"]);
}

#[tokio::test]
async fn sharing_says_when_the_run_failed() {
    let server = Server::with_flags(&["--run-timeout", "500ms"]).await;
    let desk = Desk::with(&[("add.mlir", ADD), ("bad.mlir", MISTYPED), ("endless.mlir", ENDLESS)]);
    let share = |file| desk.run(&["share", file, "--server", &server.url]);
    assert_eq!(share("add.mlir").ends(0, &[]).stderr, "");
    let failed =
        share("bad.mlir").ends(0, &["was shared failed", "compile_error", "2 |   %sum = arith.addi"]);
    assert!(failed.stdout.starts_with(&server.url) && failed.stdout.lines().count() == 1);
    share("endless.mlir").ends(0, &["was shared failed", "timed out"]);
}

#[tokio::test]
async fn a_link_that_recorded_only_part_of_a_value_says_how_much_was_compared() {
    let server = Server::with_flags(&["--max-elements", "100"]).await;
    let same = "func.func @same(%x: tensor<200xi32>) -> tensor<200xi32> { return %x : tensor<200xi32> }";
    let desk = Desk::with(&[("same.mlir", same)]);
    let link =
        desk.run(&["share", "same.mlir", "--arg", "iota", "--server", &server.url]).ends(0, &[]).stdout;
    let ran =
        desk.run(&["run", link.trim_end()]).ends(0, &["only the first 100 of 200 elements of result 0"]);
    assert!(!ran.stderr.contains("reproduced"));
}
