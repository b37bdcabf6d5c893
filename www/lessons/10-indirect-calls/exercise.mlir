// mlirplay 1
// arg: 3
// arg: 4
// targets: x86_64 riscv64
// expect result: 5

llvm.func @dlsym(!llvm.ptr, !llvm.ptr) -> !llvm.ptr
llvm.mlir.global constant @name("hypot\00")

func.func @distance(%x: f32, %y: f32) -> f32 {
  %anywhere = llvm.mlir.zero : !llvm.ptr
  %name = llvm.mlir.addressof @name : !llvm.ptr
  %f = llvm.call @dlsym(%anywhere, %name)
      : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr

  %distance = llvm.call %f(%x, %y) : !llvm.ptr, (f32, f32) -> f32
  return %distance : f32
}
