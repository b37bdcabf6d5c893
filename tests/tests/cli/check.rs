//! `mlirplay check`.

use std::fs;

use mlirplay_tests::programs::{ADD, ENDLESS, MISTYPED};
use mlirplay_tests::utf16;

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
    desk.run(&["check", "--bless", "."])
        .ends(0, &["2 |   %sum = arith.addi", "expected 4, got 3", "1 passed, 2 blessed, 0 failed"]);
    let right = addition("// expect result: 3\n// expect diagnostics: none\n").replace('\n', "\r\n");
    assert_eq!([desk.read("wrong.mlir"), desk.read("passing.mlir")], [right, passing]);
    let failure = format!("// mlirplay 1\n// expect status: compile_error\n// expect line: 2\n\n{MISTYPED}");
    assert_eq!(desk.read("bare.mlir"), failure);
    desk.run(&["check", "."]).ends(0, &["3 passed"]);
}

#[test]
fn a_timeout_is_never_blessed() {
    let desk = Desk::with(&[("endless.mlir", ENDLESS)]);
    desk.run(&["check", "--bless", "--force", "--run-timeout", "100ms", "endless.mlir"])
        .ends(1, &["never blessed"]);
    assert_eq!(desk.read("endless.mlir"), ENDLESS);
}

#[test]
fn blessing_weakens_nothing_unless_it_is_forced() {
    let dangling = "// mlirplay 1\n// checked: false\n
    func.func @f() -> memref<1xi32> {
      %m = memref.alloca() : memref<1xi32>
      return %m : memref<1xi32>
    }";
    let large = "// mlirplay 1\n// arg: iota\n// expect result: [0, 1, 2]\n
    func.func @f(%x: tensor<3xi32>) -> tensor<3xi32> { return %x : tensor<3xi32> }";
    let changed_past_the_cut = "// mlirplay 1\n// arg: 0\n// arg: 2\n// arg: 7\n
    func.func @f(%m: memref<3xi32>, %at: index, %x: i32) {
      memref.store %x, %m[%at] : memref<3xi32>
      return
    }";
    let typo = format!("// mlirplay 1\n// expect result: 42\n\n{MISTYPED}");
    for (file, told) in [
        (&*typo, "5 |   %sum = arith.addi"),
        (dangling, "warning: "),
        (large, "result 0 is cut"),
        (changed_past_the_cut, "argument 0 is cut"),
    ] {
        let desk = Desk::with(&[("a.mlir", file)]);
        desk.run(&["check", "--bless", "--max-elements", "2", "a.mlir"]).ends(1, &[told, "--force"]);
        assert_eq!(desk.read("a.mlir"), file);
    }
    let desk = Desk::with(&[("a.mlir", &typo)]);
    desk.run(&["check", "--bless", "--force", "a.mlir"]).ends(0, &["5 |   %sum = arith.addi", "1 blessed"]);
    assert!(desk.read("a.mlir").contains("// expect status: compile_error\n"));
}

#[test]
fn an_expectation_outside_the_header_fails_the_check_and_not_the_run() {
    let file = addition("\n// expect result: 4\n");
    let desk = Desk::with(&[("a.mlir", &file)]);
    let told = ["outside the header", "a.mlir:6:1"];
    desk.run(&["check", "a.mlir"]).ends(1, &told);
    desk.run(&["check", "--bless", "--force", "a.mlir"]).ends(1, &told);
    assert_eq!(desk.read("a.mlir"), file);
    desk.run(&["run", "a.mlir"]).ends(0, &told);
}

#[test]
fn blessing_keeps_the_encoding_of_a_file() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into_bytes(),
        utf16,
        |text| utf16(text).chunks(2).flat_map(|pair| [pair[1], pair[0]]).collect(),
        |text| text.chars().map(|latin1| latin1 as u8).collect(),
    ];
    let file = |sum| addition(&format!("// title: Maß\n// expect result: {sum}\n")) + "\n// ä\n// ö";
    let desk = Desk::with(&[]);
    for encode in encodings {
        fs::write(desk.path("a.mlir"), encode(&file(4))).unwrap();
        desk.run(&["check", "--bless", "a.mlir"]).ends(0, &["expected 4, got 3", "1 blessed"]);
        assert_eq!(fs::read(desk.path("a.mlir")).unwrap(), encode(&file(3)));
    }
}

#[test]
fn only_a_workaround_can_be_done_without() {
    let desk = Desk::with(&[("a.mlir", &addition("// expect result: 3\n"))]);
    desk.run(&["check", "--without", "call-libm", "a.mlir"]).ends(0, &["1 passed"]);
    desk.run(&["check", "--without", "export-entry", "a.mlir"]).ends(2, &["export-entry", "call-libm"]);
}
