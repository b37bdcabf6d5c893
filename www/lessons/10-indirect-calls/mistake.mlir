// mlirplay 1
// entry: caller
// arg: 9
// arg: 2
// targets: all aarch64
// checked: false
// expect result: 7
// expect status on wasm32: crashed
// expect mentions on wasm32: indirect call

llvm.func @subtract(%a: i64, %b: i64) -> i64 {
  %difference = llvm.sub %a, %b : i64
  llvm.return %difference : i64
}

func.func @caller(%a: i32, %b: i32) -> i32 {
  // Without `volatile`, LLVM would make the call a direct one.
  %slot = llvm.mlir.addressof @table : !llvm.ptr
  %f = llvm.load volatile %slot : !llvm.ptr -> !llvm.ptr
  %r = llvm.call %f(%a, %b) : !llvm.ptr, (i32, i32) -> i32
  return %r : i32
}

llvm.mlir.global @table() : !llvm.ptr {
  %f = llvm.mlir.addressof @subtract : !llvm.ptr
  llvm.return %f : !llvm.ptr
}
