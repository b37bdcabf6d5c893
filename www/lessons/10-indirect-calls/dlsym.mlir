// mlirplay 1
// arg: 27
// targets: x86_64 riscv64 aarch64
// expect result: 3

llvm.func @dlsym(!llvm.ptr, !llvm.ptr) -> !llvm.ptr
llvm.mlir.global constant @name("cbrt\00")

func.func @cube_root(%x: f64) -> f64 {
  // A null handle is RTLD_DEFAULT: search every library.
  %anywhere = llvm.mlir.zero : !llvm.ptr
  %name = llvm.mlir.addressof @name : !llvm.ptr
  %f = llvm.call @dlsym(%anywhere, %name)
      : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr

  %root = llvm.call %f(%x) : !llvm.ptr, (f64) -> f64
  return %root : f64
}
