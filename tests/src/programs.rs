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

/// `x * weight + bias`. The bias is a constant without its data.
pub const LAYER: &str = "func.func @layer(%x: tensor<2xf32>, %weight: tensor<2xf32>) -> tensor<2xf32> {
  %bias = arith.constant dense_resource<fc_bias> : tensor<2xf32>
  %y = math.fma %x, %weight, %bias : tensor<2xf32>
  return %y : tensor<2xf32>
}";

/// Four stages of a log. The second cannot run, and the third is the first to be wrong.
pub const DUMP: &str = "// -----// IR Dump Before First (first) //----- //
func.func @twice(%x: i32) -> i32 {
  %r = arith.addi %x, %x : i32
  return %r : i32
}
// -----// IR Dump After First (first) //----- //
func.func @twice(%x: i32) -> i32 {
  %r = \"own.twice\"(%x) : (i32) -> i32
  return %r : i32
}
// -----// IR Dump After Second (second) //----- //
func.func @twice(%x: i32) -> i32 {
  %r = arith.muli %x, %x : i32
  return %r : i32
}
// -----// IR Dump After Third (third) //----- //
llvm.func @twice(%x: i32) -> i32 {
  %r = llvm.mul %x, %x : i32
  llvm.return %r : i32
}";

/// It needs the converter.
pub const STABLEHLO: &str = "func.func @negate(%x: tensor<i32>) -> tensor<i32> {
  %r = stablehlo.negate %x : tensor<i32>
  return %r : tensor<i32>
}";

/// The types of a matrix product that is just large enough for the automatic schedule.
pub const PRODUCT: [&str; 3] = ["tensor<40x36xf32>", "tensor<36x70xf32>", "tensor<40x70xf32>"];

/// A function of one structured op, on line 2, which has two inputs and an output of these types.
pub fn structured(op: &str, [a, b, c]: [&str; 3]) -> String {
    let op = if op.contains("OPERANDS") { op.to_owned() } else { format!("{op} OPERANDS") };
    let op = op.replace("OPERANDS", &format!("ins(%a, %b : {a}, {b}) outs(%c : {c})"));
    if c.starts_with("memref") {
        format!("func.func @f(%a: {a}, %b: {b}, %c: {c}) {{\n  {op}\n  return\n}}\n")
    } else {
        format!(
            "func.func @f(%a: {a}, %b: {b}, %c: {c}) -> {c} {{\n  %r = {op} -> {c}\n  return %r : {c}\n}}\n"
        )
    }
}
