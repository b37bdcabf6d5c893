// mlirplay 1
// entry: caller
// arg: [8, 3]
// targets: x86_64 riscv64 aarch64
// opt_level: 0
// expect result: 3
// expect result: 8
// expect output: @wrapper found 8

!ptr = !llvm.ptr
!results = !llvm.struct<(i64, i64)>
!descriptor = !llvm.struct<(
    ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>

func.func @caller(%m: memref<2xi64>) -> (i64, i64) {
  %one = arith.constant 1 : i32
  %fields = builtin.unrealized_conversion_cast %m
      : memref<2xi64> to !descriptor
  %argument = llvm.alloca %one x !descriptor : (i32) -> !ptr
  llvm.store %fields, %argument : !descriptor, !ptr
  %results = llvm.alloca %one x !llvm.array<8 x i64> : (i32) -> !ptr
  %zeros = llvm.mlir.zero : !llvm.array<8 x i64>
  llvm.store %zeros, %results : !llvm.array<8 x i64>, !ptr

  call @wrapper(%argument, %results) : (!ptr, !ptr) -> ()

  %both = llvm.load %results : !ptr -> !results
  %least = llvm.extractvalue %both[0] : !results
  %most = llvm.extractvalue %both[1] : !results
  return %least, %most : i64, i64
}

// The rest checks your answer. Leave it as it is.

// The C wrapper of @sort(memref<2xi64>) -> (i64, i64).
func.func @wrapper(%first: !ptr, %second: !ptr) {
  %fields = llvm.load %second : !ptr -> !descriptor
  %m = builtin.unrealized_conversion_cast %fields
      : !descriptor to memref<2xi64>
  %a = affine.load %m[0] : memref<2xi64>
  %b = affine.load %m[1] : memref<2xi64>
  %least = arith.minsi %a, %b : i64
  %most = arith.maxsi %a, %b : i64
  vector.print str "@wrapper found "
  vector.print %most : i64
  %empty = llvm.mlir.poison : !results
  %half = llvm.insertvalue %least, %empty[0] : !results
  %both = llvm.insertvalue %most, %half[1] : !results
  llvm.store %both, %first : !results, !ptr
  return
}
