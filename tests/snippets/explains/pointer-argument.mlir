// mlirplay 1
// arg: 4 5 6
// targets: all
// expect status: invalid_arguments
// expect mentions: xi32=

llvm.func @first(%p: !llvm.ptr) -> i32 {
  %v = llvm.load %p : !llvm.ptr -> i32
  llvm.return %v : i32
}
