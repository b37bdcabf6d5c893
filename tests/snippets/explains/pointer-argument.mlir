// mlirplay 1
// targets: all
// expect status: unsupported
// expect mentions: %p of @first is !llvm.ptr

llvm.func @first(%p: !llvm.ptr) -> i32 {
  %v = llvm.load %p : !llvm.ptr -> i32
  llvm.return %v : i32
}
