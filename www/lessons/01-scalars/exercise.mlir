// mlirplay 1
// entry: caller
// arg: 13
// targets: all aarch64
// expect result: 0
// expect result: 1

llvm.func @has_bit(%x: i32, %n: i32) -> i1 {
  // The rest checks your answer. Leave it as it is.
  %shifted = llvm.lshr %x, %n : i32
  %bit = llvm.trunc %shifted : i32 to i1
  llvm.return %bit : i1
}

// C code that asks for bits 1 and 2.
func.func @caller(%x: i32) -> (i8, i8) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %slot = llvm.mlir.addressof @import : !llvm.ptr
  %f = llvm.load volatile %slot : !llvm.ptr -> !llvm.ptr
  %one = llvm.call %f(%x, %c1) : !llvm.ptr, (i32, i32) -> i8
  %two = llvm.call %f(%x, %c2) : !llvm.ptr, (i32, i32) -> i8
  return %one, %two : i8, i8
}

llvm.mlir.global @import() : !llvm.ptr {
  %f = llvm.mlir.addressof @has_bit : !llvm.ptr
  llvm.return %f : !llvm.ptr
}
