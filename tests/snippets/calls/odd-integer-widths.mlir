// mlirplay 1
// arg: -3
// arg: 8388607
// arg: -18446744073709551616
// arg: true
// targets: all
// expect result: -6
// expect result: -2
// expect result: -36893488147419103232
// expect result: -1

// Each is read at its own width, whatever the bits above it hold.
func.func @doubled(%a: i4, %b: i24, %c: i100, %d: i1) -> (i32, i24, i128, i8) {
  %wide_a = arith.extsi %a : i4 to i32
  %twice_a = arith.addi %wide_a, %wide_a : i32
  %twice_b = arith.addi %b, %b : i24
  %wide_c = arith.extsi %c : i100 to i128
  %twice_c = arith.addi %wide_c, %wide_c : i128
  %wide_d = arith.extsi %d : i1 to i8
  return %twice_a, %twice_b, %twice_c, %wide_d : i32, i24, i128, i8
}
