//! `mlirplay run`.

use std::fs;

use mlirplay_api::event::{Event, Status};
use mlirplay_api::snippet::Outcome;
use mlirplay_tests::programs::{ADD, ENDLESS, MISTYPED};
use mlirplay_tests::shell::Shell;

use crate::Desk;

const SQUARE: &str = "func.func @square(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = tensor.empty() : tensor<2x2xf32>
  %z = linalg.square ins(%x : tensor<2x2xf32>) outs(%y : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %z : tensor<2x2xf32>
}";
const SQUARES: &str = "result 0  tensor<2x2xf32>\n     0     1\n  0  1     4\n  1  9  0.25\n";

#[test]
fn results_are_tables_and_all_else_goes_to_standard_error() {
    let desk = Desk::with(&[("square.mlir", SQUARE)]);
    let ran = desk.run(&["run", "square.mlir", "--arg", "[[1, 2], [3, 0.5]]"]).ends(0, &["x86_64: ok"]);
    assert_eq!(ran.stdout, SQUARES);
}

#[test]
fn arguments_may_be_negative_or_made_up_and_the_source_may_come_on_standard_input() {
    let desk = Desk::with(&[("stdin", ADD)]);
    let ran = desk.run(&["run", "-", "--entry", "@add", "--arg", "-7", "--arg", "-1"]).ends(0, &[]);
    assert_eq!(ran.stdout, "result 0  i32  -8\n");
    desk.run(&["run", "-"]).ends(0, &["made up"]);
}

#[test]
fn an_argument_may_be_a_csv_or_npy_file() {
    let named = format!("// mlirplay 1\n// arg: @x.csv\n\n{SQUARE}");
    let desk =
        Desk::with(&[("square.mlir", SQUARE), ("named.mlir", &named), ("x.csv", "\u{feff}1,2\r\n3,0.5\r\n")]);
    let header = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2), }\n";
    let data = [1f32, 2.0, 3.0, 0.5].map(f32::to_le_bytes).concat();
    let npy = [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), &data].concat();
    fs::write(desk.path("x.npy"), npy).unwrap();
    for file in ["@x.csv", "@x.npy"] {
        assert_eq!(desk.run(&["run", "square.mlir", "--arg", file]).ends(0, &[]).stdout, SQUARES);
    }
    assert_eq!(desk.run(&["run", "named.mlir"]).ends(0, &[]).stdout, SQUARES);
}

#[test]
fn only_arguments_that_changed_are_shown() {
    let source = "func.func @copy(%from: memref<2xi8>, %to: memref<2xi8>) {
      memref.copy %from, %to : memref<2xi8> to memref<2xi8>
      return
    }";
    let ran =
        Desk::with(&[("stdin", source)]).run(&["run", "-", "--arg", "[5, 6]", "--arg", "0"]).ends(0, &[]);
    assert_eq!(ran.stdout, "%to after the call  memref<2xi8>\n    0  1\n    5  6\n");
}

#[test]
fn a_snippet_needs_no_flag_and_flags_override_it() {
    let desk = Desk::with(&[(
        "add.mlir",
        &format!("// mlirplay 1\n// arg: 1\n// arg: 2\n// targets: all\n\n{ADD}"),
    )]);
    let ran = desk.run(&["run", "add.mlir"]).ends(0, &[]);
    assert_eq!(ran.stdout, "== x86_64, riscv64, wasm32 agree ==\nresult 0  i32  3\n");
    let ran = desk.run(&["run", "add.mlir", "--target", "RISC-V", "--arg", "4", "--arg", "5"]);
    assert_eq!(ran.ends(0, &["riscv64: ok", "emulated"]).stdout, "result 0  i32  9\n");
}

#[test]
fn targets_that_differ_are_shown_apart() {
    let source = "func.func @bits() -> index {\n  %bits = index.sizeof\n  return %bits : index\n}";
    let ran = Desk::with(&[("stdin", source)]).run(&["run", "-", "--target", "all"]).ends(0, &[]);
    assert_eq!(
        ran.stdout,
        "== x86_64, riscv64, aarch64 agree ==\nresult 0  index  64\n== wasm32 ==\nresult 0  index  32\n"
    );
}

#[test]
fn a_diagnostic_shows_its_line_of_the_file_once_for_all_targets() {
    let desk = Desk::with(&[("bad.mlir", &format!("// mlirplay 1\n// targets: all\n\n{MISTYPED}"))]);
    let excerpt = "--> bad.mlir:5:25\n5 |   %sum = arith.addi %a, %b : i32\n  |                         ^\n";
    let ran = desk.run(&["run", "bad.mlir"]).ends(1, &[excerpt, "wasm32: compile_error"]);
    assert_eq!((ran.stderr.matches(excerpt).count(), ran.stdout.as_str()), (1, ""));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let file = format!("// mlirplay 1\n// arg: 1\n// arg: 2\n\n// Größe\n{ADD}").replace('\n', "\r\n");
    let desk = Desk::with(&[("utf8.mlir", &format!("\u{feff}{file}"))]);
    fs::write(desk.path("utf16.mlir"), mlirplay_tests::utf16(&file)).unwrap();
    fs::write(desk.path("latin1.mlir"), file.chars().map(|c| c as u8).collect::<Vec<_>>()).unwrap();
    for name in ["utf8.mlir", "utf16.mlir", "latin1.mlir"] {
        assert_eq!(desk.run(&["run", name]).ends(0, &[]).stdout, "result 0  i32  3\n");
    }
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let source = "func.func @same(%x: tensor<?x?xf64>) -> tensor<?x?xf64> { return %x : tensor<?x?xf64> }";
    let table = "Größe\tMaß\r\n1\t2,5\r\n3\t4\r\n";
    let desk = Desk::with(&[("same.mlir", source), ("utf8.txt", &format!("\u{feff}{table}"))]);
    fs::write(desk.path("utf16.txt"), mlirplay_tests::utf16(table)).unwrap();
    fs::write(desk.path("latin1.txt"), table.chars().map(|c| c as u8).collect::<Vec<_>>()).unwrap();
    let shown = |argument| desk.run(&["run", "same.mlir", "--arg", argument]).ends(0, &["2.5"]).stdout;
    for file in ["@utf8.txt", "@utf16.txt", "@latin1.txt"] {
        assert_eq!(shown(file), shown("[[1, 2.5], [3, 4]]"));
    }
}

#[test]
fn json_prints_the_events_of_the_api() {
    let desk = Desk::with(&[("stdin", ADD)]);
    let ran =
        desk.run(&["run", "-", "--json", "--target", "wasm32", "--target", "x86_64,wasm32"]).ends(0, &[]);
    let events: Vec<Event> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(Outcome::collect(&events).iter().map(|it| it.status).collect::<Vec<_>>(), [Status::Ok; 2]);
    assert_eq!(ran.stderr, "");
}

#[test]
fn a_pipeline_of_flags_runs_and_views_are_printed() {
    let arguments = ["run", "-", "--pipeline", "--convert-to-llvm", "--view", "stages,assembly", "-O1"];
    Desk::with(&[("stdin", ADD)])
        .run(&arguments)
        .ends(0, &["after convert-to-llvm", "llvm.add", "x86_64: assembly"]);
}

#[test]
fn the_printed_pipeline_and_command_can_be_run() {
    let desk = Desk::with(&[("stdin", &ADD.replace("func.func", "func.func private"))]);
    let printed =
        desk.run(&["run", "-", "-e", "add", "--view", "stages"]).ends(0, &["// The entry is made public"]);
    let section = |title: &str| {
        let (_, rest) = printed.stdout.split_once(&format!("-- x86_64: {title}\n")).unwrap();
        rest.split_inclusive('\n').take_while(|line| !line.starts_with("-- ")).collect::<String>()
    };
    desk.run(&["run", "-", "-e", "add", "-a", "40", "-a", "2", "--pipeline", &section("pipeline")])
        .ends(0, &["42"]);
    assert!(Shell::Bash.paste(&section("mlir-opt command")).contains("llvm.func @add"));
}

#[test]
fn finishing_is_suggested_only_where_it_helps() {
    let desk = Desk::with(&[("stdin", ADD)]);
    desk.run(&["run", "-", "--pipeline", "cse"]).ends(1, &["--finish"]);
    let failed = desk.run(&["run", "-", "--pipeline", "transform-interpreter", "--view", "stages"]);
    assert!(!failed.ends(1, &["transform-interpreter failed on"]).stderr.contains("--finish"));
}

#[test]
fn limits_are_flags_and_output_survives_them() {
    let desk = Desk::with(&[("stdin", ENDLESS)]);
    let ran = desk.run(&["run", "-", "--run-timeout", "2"]).ends(1, &["--run-timeout", "x86_64: timeout"]);
    assert_eq!(ran.stdout, "started\n");
    desk.run(&["run", "-", "--max-request", "10"]).ends(1, &["--max-request"]);
}

#[test]
fn misuse_exits_with_2_and_names_the_cause() {
    let desk = Desk::with(&[("add.mlir", ADD)]);
    for (arguments, cause) in [
        (&["run"][..], "FILE"),
        (&["run", "missing.mlir"], "cannot read missing.mlir"),
        (&["run", "add.mlir", "--nonsense"], "--nonsense"),
        (&["run", "add.mlir", "--target", "arm"], "riscv64"),
        (&["run", "add.mlir", "--opt-level", "9"], "0 to 3"),
        (&["run", "add.mlir", "--arg", "@missing.csv"], "cannot read missing.csv"),
        (&["run", "add.mlir", "--run-timeout", "soon"], "such as 500ms"),
        (&["run", "http://127.0.0.1/elsewhere"], "no link to a snippet"),
        (&["serve", "--store", "ftp://files"], "s3://BUCKET/PREFIX"),
        (&["serve", "--allow-host", "https://play.test/"], "no scheme"),
        (&["delete", "../other"], "letters and digits"),
    ] {
        desk.run(arguments).ends(2, &[cause]);
    }
}

#[test]
fn an_argument_is_shown_if_it_changed_anywhere_and_only_then() {
    let source = "func.func @f(%x: memref<9xi32>, %y: memref<9xi32>, %at: index, %new: i32) {
      memref.store %new, %x[%at] : memref<9xi32>
      return
    }";
    let desk = Desk::with(&[("f.mlir", source)]);
    let run = |new| {
        let arguments = ["-a", "0", "-a", "0", "-a", "8", "-a", new];
        desk.run(&[&["run", "f.mlir", "--max-elements", "4"][..], &arguments].concat())
    };
    assert!(!run("1").ends(0, &["%x after the call", "cut after 4"]).stdout.contains("%y"));
    assert_eq!(run("0").ends(0, &[]).stdout, "");
}
