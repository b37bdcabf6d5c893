// mlirplay 1
// arg: [1, 2]
// targets: all
// expect status: invalid_arguments
// expect mentions: 3xi32=4 5 6

llvm.func @nothing(%p: !llvm.ptr) {
  llvm.return
}
