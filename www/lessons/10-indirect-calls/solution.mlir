llvm.func @dlsym(!llvm.ptr, !llvm.ptr) -> !llvm.ptr
llvm.mlir.global constant @name("hypot\00")

func.func @distance(%x: f32, %y: f32) -> f32 {
  %anywhere = llvm.mlir.zero : !llvm.ptr
  %name = llvm.mlir.addressof @name : !llvm.ptr
  %f = llvm.call @dlsym(%anywhere, %name)
      : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr

  %a = arith.extf %x : f32 to f64
  %b = arith.extf %y : f32 to f64
  %wide = llvm.call %f(%a, %b) : !llvm.ptr, (f64, f64) -> f64
  %distance = arith.truncf %wide : f64 to f32
  return %distance : f32
}
