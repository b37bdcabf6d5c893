// mlirplay 1
// targets: all
// expect status: crashed
// expect line: "ub.poison"
// expect mentions: print

func.func @show() {
  %p = ub.poison : i32
  vector.print %p : i32
  return
}
