// mlirplay 1
// entry: no_wrapper
// arg: 5000000000
// targets: all
// expect status: invalid_arguments
// expect mentions: i32

// A number is never truncated to fit.
func.func @no_wrapper(%a: i32) -> i32 {
  return %a : i32
}
