// mlirplay 1
// arg: {3}
// targets: all
// expect status: invalid_arguments
// expect mentions: the struct has 2 members

llvm.func @nothing(%s: !llvm.struct<(i8, f64)>) {
  llvm.return
}
