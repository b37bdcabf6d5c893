// mlirplay 1
// entry: caller
// arg: 3
// arg: 4
// targets: x86_64 riscv64 aarch64
// expect result: 5
// expect result: 81

// Calls the C function that %f points at.
func.func @apply(%f: !llvm.ptr, %x: f32, %y: f32) -> f32 {
  %r = llvm.call %f(%x, %y) : !llvm.ptr, (f32, f32) -> f32
  return %r : f32
}

// The rest checks your answer. Leave it as it is.

llvm.func @dlsym(!llvm.ptr, !llvm.ptr) -> !llvm.ptr
llvm.mlir.global constant @first("hypot\00")
llvm.mlir.global constant @second("pow\00")

func.func @caller(%x: f32, %y: f32) -> (f32, f32) {
  %anywhere = llvm.mlir.zero : !llvm.ptr
  %first = llvm.mlir.addressof @first : !llvm.ptr
  %second = llvm.mlir.addressof @second : !llvm.ptr
  %hypot = llvm.call @dlsym(%anywhere, %first)
      : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  %pow = llvm.call @dlsym(%anywhere, %second)
      : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  %a = call @apply(%hypot, %x, %y) : (!llvm.ptr, f32, f32) -> f32
  %b = call @apply(%pow, %x, %y) : (!llvm.ptr, f32, f32) -> f32
  return %a, %b : f32, f32
}
