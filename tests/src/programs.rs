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
