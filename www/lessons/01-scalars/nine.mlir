// mlirplay 1
// arg: 1
// arg: 2
// arg: 3
// arg: 4
// arg: 5
// arg: 6
// arg: 7
// arg: 8
// arg: 9
// targets: all aarch64
// views: convention
// expect result: 63

// %g is on the stack on x86-64, and %i on RISC-V and AArch64 too.
func.func @late(%a: i64, %b: i64, %c: i64,
                %d: i64, %e: i64, %f: i64,
                %g: i64, %h: i64, %i: i64) -> i64 {
  %product = arith.muli %g, %i : i64
  return %product : i64
}
