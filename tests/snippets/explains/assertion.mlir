// mlirplay 1
// targets: all
// arg: false
// expect status: crashed
// expect line: 3
// expect mentions: größe must be positive
// expect output: before

func.func @check(%holds: i1) {
  vector.print str "before\n"
  cf.assert %holds, "größe must be positive"
  return
}
