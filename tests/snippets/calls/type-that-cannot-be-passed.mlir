// mlirplay 1
// targets: all
// expect status: unsupported
// expect mentions: i256

func.func @f(%a: i256) {
  return
}
