// mlirplay 1
// targets: all
// arg: -128
// arg: -1
// expect status: crashed
// expect line: "arith.divsi"
// expect mentions: -128

func.func @quotient(%a: i8, %b: i8) -> i8 {
  %r = arith.divsi %a, %b : i8
  return %r : i8
}
