// mlirplay 1
// targets: all
// expect output: x

llvm.mlir.global external @stdout() {dso_local} : !llvm.ptr
llvm.func @fputc(i32, !llvm.ptr) -> i32 attributes {dso_local}
llvm.func @main() {
  %x = llvm.mlir.constant(120 : i32) : i32
  %newline = llvm.mlir.constant(10 : i32) : i32
  %slot = llvm.mlir.addressof @stdout : !llvm.ptr
  %stream = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  %0 = llvm.call @fputc(%x, %stream) : (i32, !llvm.ptr) -> i32
  %1 = llvm.call @fputc(%newline, %stream) : (i32, !llvm.ptr) -> i32
  llvm.return
}
