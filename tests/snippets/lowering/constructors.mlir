// mlirplay 1
// targets: all
// expect result: 12
// expect output: 12

llvm.mlir.global internal thread_local @state(0 : i32) : i32
llvm.mlir.global_ctors ctors = [@second, @first], priorities = [2 : i32, 1 : i32], data = [#llvm.zero, #llvm.zero]
llvm.mlir.global_dtors dtors = [@report], priorities = [0 : i32], data = [#llvm.zero]
llvm.func @append(%digit: i32) {
  %ten = llvm.mlir.constant(10 : i32) : i32
  %state = llvm.mlir.addressof @state : !llvm.ptr
  %old = llvm.load %state : !llvm.ptr -> i32
  %shifted = llvm.mul %old, %ten : i32
  %new = llvm.add %shifted, %digit : i32
  llvm.store %new, %state : i32, !llvm.ptr
  llvm.return
}
llvm.func @first() {
  %digit = llvm.mlir.constant(1 : i32) : i32
  llvm.call @append(%digit) : (i32) -> ()
  llvm.return
}
llvm.func @second() {
  %digit = llvm.mlir.constant(2 : i32) : i32
  llvm.call @append(%digit) : (i32) -> ()
  llvm.return
}
llvm.func @report() {
  %value = llvm.call @main() : () -> i32
  vector.print %value : i32
  llvm.return
}
llvm.func @main() -> i32 {
  %state = llvm.mlir.addressof @state : !llvm.ptr
  %value = llvm.load %state : !llvm.ptr -> i32
  llvm.return %value : i32
}
