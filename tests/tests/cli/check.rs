//! `mlirplay check`.

use mlirplay_tests::programs::{ADD, ENDLESS, MISTYPED};

use crate::Desk;

fn addition(expectations: &str) -> String {
    format!("// mlirplay 1\n// arg: 1\n// arg: 2\n// targets: all\n{expectations}\n{ADD}")
}

#[test]
fn every_file_is_checked_and_a_failure_shows_what_differs_and_where() {
    let desk = Desk::with(&[
        ("a.mlir", &addition("// expect result: 3\n// expect result on wasm32: 4\n")),
        ("b.mlir", &addition("// expect result: 3\n")),
        ("c.mlir", MISTYPED),
        ("d.mlir", "// mlirplay 1\n// expect resutl: 3\n"),
    ]);
    desk.run(&["check", "b.mlir"]).ends(0, &["ok      b.mlir  x86_64 riscv64 wasm32\n1 passed, 0 failed\n"]);
    let told = [
        "FAILED  ./a.mlir\n    on wasm32:\n        result 0: expected 4, got 3\nok      ./b.mlir",
        "status: expected ok, got compile_error",
        "2 |   %sum = arith.addi",
        "did you mean `result`",
        "1 passed, 3 failed",
    ];
    desk.run(&["check", "."]).ends(1, &told);
    desk.run(&["check", "missing.mlir", "b.mlir"])
        .ends(2, &["cannot read missing.mlir", "1 passed, 1 failed"]);
}

#[test]
fn blessing_rewrites_only_expectations_that_are_wrong_or_missing() {
    let passing = addition("//  expect result: 0x3\n");
    let desk = Desk::with(&[
        ("wrong.mlir", &addition("// expect result: 4\n// expect diagnostics: none\n").replace('\n', "\r\n")),
        ("passing.mlir", &passing),
        ("bare.mlir", MISTYPED),
    ]);
    desk.run(&["check", "--bless", "."]).ends(0, &["1 passed, 2 blessed, 0 failed"]);
    let right = addition("// expect result: 3\n// expect diagnostics: none\n").replace('\n', "\r\n");
    assert_eq!([desk.read("wrong.mlir"), desk.read("passing.mlir")], [right, passing]);
    let failure = format!("// mlirplay 1\n// expect status: compile_error\n// expect line: 2\n\n{MISTYPED}");
    assert_eq!(desk.read("bare.mlir"), failure);
    desk.run(&["check", "."]).ends(0, &["3 passed"]);
}

#[test]
fn a_timeout_is_never_blessed() {
    let desk = Desk::with(&[("endless.mlir", ENDLESS)]);
    desk.run(&["check", "--bless", "--run-timeout", "100ms", "endless.mlir"]).ends(1, &["never blessed"]);
    assert_eq!(desk.read("endless.mlir"), ENDLESS);
}
