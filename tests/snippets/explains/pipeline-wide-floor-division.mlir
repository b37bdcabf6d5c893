// mlirplay 1
// targets: all
// pipeline: --arith-expand --convert-to-llvm
// arg: -7
// arg: 2
// expect result: -4

func.func @floor(%a: i128, %b: i128) -> i128 {
  %r = arith.floordivsi %a, %b : i128
  return %r : i128
}
