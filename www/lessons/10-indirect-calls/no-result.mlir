// mlirplay 1
// entry: caller
// arg: 42
// targets: all aarch64
// expect output: 42

llvm.func @report(%x: i32) {
  vector.print %x : i32
  llvm.return
}

func.func @caller(%x: i32) {
  %f = llvm.mlir.addressof @report : !llvm.ptr
  llvm.call %f(%x) : !llvm.ptr, (i32) -> ()
  return
}
