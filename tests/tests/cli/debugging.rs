//! `run --view values`, `compare` and `reduce`.

use crate::Desk;

const RATIO: &str = "// mlirplay 1
// arg: [0, 4]

func.func @ratio(%x: tensor<2xf32>) -> tensor<2xf32> {
  %r = arith.divf %x, %x : tensor<2xf32>
  return %r : tensor<2xf32>
}";

const POWER: &str = include_str!("../../snippets/miscompiled/negative-base.mlir");

#[test]
fn values_are_printed_with_the_lines_of_the_file() {
    let desk = Desk::with(&[("ratio.mlir", RATIO)]);
    desk.run(&["run", "ratio.mlir", "--view", "values"])
        .ends(0, &["5  %r = [2] 1 NaN, 1", "the first NaN: line 5"]);
}

#[test]
fn compare_takes_two_files_or_flags_for_the_second() {
    let desk = Desk::with(&[("a.mlir", RATIO), ("b.mlir", &RATIO.replace("divf", "mulf"))]);
    desk.run(&["compare", "a.mlir", "--", "-O0"]).ends(0, &["as A", "turns", "The results are the same"]);
    desk.run(&["compare", "a.mlir", "b.mlir", "-a", "[1, 3]", "--diff", "input"])
        .ends(1, &["[1]: A has 1, B has 9", "-    %0 = arith.divf", "+    %0 = arith.mulf"]);
    desk.run(&["compare", "a.mlir", "b.mlir", "--diff", "nothing"])
        .ends(2, &["no stage `nothing`", "assembly"]);
    desk.run(&["compare", "a.mlir"]).ends(2, &["second file"]);
    desk.run(&["compare", "a.mlir", "b.mlir", "--view", "assembly"]).ends(2, &["no --view"]);
}

#[test]
fn reduce_prints_a_report_and_overwrites_nothing() {
    let desk = Desk::with(&[("power.mlir", POWER), ("ratio.mlir", RATIO)]);
    desk.run(&["reduce", "power.mlir", "-o", "small.mlir"])
        .ends(0, &["1 pass.", "mlir-runner-22", "MLIR 22", "Expected:"]);
    desk.run(&["run", "small.mlir"]).ends(1, &["math-expand-ops changes the result"]);
    desk.run(&["reduce", "power.mlir", "-o", "ratio.mlir"]).ends(2, &["exists"]);
    desk.run(&["reduce", "ratio.mlir"]).ends(1, &["only a miscompiled run"]);
}
