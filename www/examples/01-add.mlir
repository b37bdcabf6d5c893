// mlirplay 1
// title: Add two numbers
// description: The smallest call: two integers in, one out.
// arg: 40
// arg: 2
// targets: all
// expect result: 42

// Any function can be run: there is no need for a main, a pipeline or a C driver.
// Change the arguments below, and press Ctrl+Enter.
func.func @add(%a: i32, %b: i32) -> i32 {
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
