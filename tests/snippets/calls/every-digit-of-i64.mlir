// mlirplay 1
// arg: 9223372036854775807
// targets: all
// expect result: 9223372036854775806

// 64-bit values must survive JSON and the browser digit for digit.
func.func @pred(%x: i64) -> i64 {
  %one = arith.constant 1 : i64
  %r = arith.subi %x, %one : i64
  return %r : i64
}
