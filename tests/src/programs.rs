//! Small programs for tests that are about something else.

pub const ADD: &str = "func.func @add(%a: i32, %b: i32) -> i32 {
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
";

/// Its fault is on line 2.
pub const MISTYPED: &str = "func.func @add(%a: i32, %b: i64) -> i32 {
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
";

/// Prints a line, and then never ends.
pub const ENDLESS: &str = r#"func.func @main() {
  vector.print str "started\n"
  cf.br ^again
^again:
  cf.br ^again
}
"#;

/// Returns the time in microseconds, so no two runs agree.
pub const CLOCK: &str = "func.func private @rtclock() -> f64
func.func @main() -> i64 {
  %seconds = call @rtclock() : () -> f64
  %million = arith.constant 1.0e6 : f64
  %scaled = arith.mulf %seconds, %million : f64
  %microseconds = arith.fptosi %scaled : f64 to i64
  return %microseconds : i64
}
";

/// Appended to a source, it moves no line, and makes the interpreter leave the run to compiled checks.
pub const BEYOND_THE_INTERPRETER: &str = "\nllvm.mlir.global_ctors ctors = [], priorities = [], data = []\n";
