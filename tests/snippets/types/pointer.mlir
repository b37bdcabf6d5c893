// mlirplay 1
// arg: 3xi32=4 5 6
// arg: null
// targets: all
// expect result: %p + 4 bytes
// expect result: null
// expect result: 5
// expect argument 0: [5, 5, 6]

func.func @second(%p: !llvm.ptr, %none: !llvm.ptr) -> (!llvm.ptr, !llvm.ptr, i32) {
  %at = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i32
  %x = llvm.load %at : !llvm.ptr -> i32
  llvm.store %x, %p : i32, !llvm.ptr
  return %at, %none, %x : !llvm.ptr, !llvm.ptr, i32
}
