// mlirplay 1
// entry: caller
// arg: 6
// targets: all aarch64
// checked: false
// expect result: 6
// expect result on aarch64: 0

llvm.func @is_odd(%x: i32) -> i1 {
  %bit = llvm.trunc %x : i32 to i1
  llvm.return %bit : i1
}

// Stands for C code that declares `bool is_odd(int)`.
// The volatile load keeps LLVM from seeing the callee.
llvm.func @caller(%x: i32) -> i8 {
  %slot = llvm.mlir.addressof @import : !llvm.ptr
  %f = llvm.load volatile %slot : !llvm.ptr -> !llvm.ptr
  %byte = llvm.call %f(%x) : !llvm.ptr, (i32) -> i8
  llvm.return %byte : i8
}

llvm.mlir.global @import() : !llvm.ptr {
  %f = llvm.mlir.addressof @is_odd : !llvm.ptr
  llvm.return %f : !llvm.ptr
}
