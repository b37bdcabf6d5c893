// mlirplay 1
// entry: is_odd
// arg: 6
// targets: all
// expect result: false

// Only bit 0 of an i1 result is defined unless it is marked llvm.zeroext.
func.func @is_odd(%x: i32) -> i1 {
  %b = arith.trunci %x : i32 to i1
  return %b : i1
}
