// mlirplay 1
// targets: all
// expect result: 0
// expect output:
// | 1
// | 2
// | 3

llvm.mlir.global_dtors dtors = [@destructor], priorities = [0 : i32], data = [#llvm.zero]
llvm.func @atexit(!llvm.ptr) -> i32
llvm.func @later() {
  %n = llvm.mlir.constant(1 : i32) : i32
  vector.print %n : i32
  llvm.return
}
llvm.func @earlier() {
  %n = llvm.mlir.constant(2 : i32) : i32
  vector.print %n : i32
  llvm.return
}
llvm.func @destructor() {
  %n = llvm.mlir.constant(3 : i32) : i32
  vector.print %n : i32
  llvm.return
}
llvm.func @main() -> i32 {
  %earlier = llvm.mlir.addressof @earlier : !llvm.ptr
  %later = llvm.mlir.addressof @later : !llvm.ptr
  %0 = llvm.call @atexit(%earlier) : (!llvm.ptr) -> i32
  %1 = llvm.call @atexit(%later) : (!llvm.ptr) -> i32
  llvm.return %1 : i32
}
