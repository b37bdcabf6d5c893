// mlirplay 1
// targets: all
// expect status: unsupported
// expect mentions: i2048

func.func @f(%a: i2048) {
  return
}
