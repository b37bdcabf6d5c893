// mlirplay 1
// entry: through_func
// targets: all
// expect result: 7

// A call through a function value.
func.func @inc(%x: i64) -> i64 {
  %one = arith.constant 1 : i64
  %r = arith.addi %x, %one : i64
  return %r : i64
}
func.func @through_func() -> i64 {
  %x = arith.constant 6 : i64
  %f = func.constant @inc : (i64) -> i64
  %r = func.call_indirect %f(%x) : (i64) -> i64
  return %r : i64
}
