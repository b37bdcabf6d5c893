// mlirplay 1
// entry: caller
// arg: [10, 20, 30, 40]
// arg: 2
// targets: x86_64 riscv64 aarch64
// expect result: 30
// expect result: 10

!descriptor = !llvm.struct<(
    ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>

// Fields: 0 allocated, 1 aligned, 2 offset, 3 sizes, 4 strides.
func.func @element(%d: !descriptor, %i: i64) -> i32 {
  %base = llvm.extractvalue %d[0] : !descriptor
  %address = llvm.getelementptr %base[%i]
      : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %x = llvm.load %address : !llvm.ptr -> i32
  return %x : i32
}

// The rest checks your answer. Leave it as it is.

// Reads from behind a gap and an offset, and then with neither.
!numbers = memref<4xi32, strided<[1], offset: 1>>
func.func @caller(%given: memref<4xi32>, %i: i64) -> (i32, i32) {
  %gap = arith.constant 16 : index
  %zero = arith.constant 0 : i8
  %block = memref.alloca() {alignment = 16} : memref<36xi8>
  linalg.fill ins(%zero : i8) outs(%block : memref<36xi8>)
  %five = memref.view %block[%gap][]
      : memref<36xi8> to memref<5xi32>
  %m = memref.subview %five[1] [4] [1] : memref<5xi32> to !numbers
  memref.copy %given, %m : memref<4xi32> to !numbers
  %d = builtin.unrealized_conversion_cast %m
      : !numbers to !descriptor
  %x = call @element(%d, %i) : (!descriptor, i64) -> i32

  %first = arith.constant 0 : i64
  %plain = builtin.unrealized_conversion_cast %given
      : memref<4xi32> to !descriptor
  %y = call @element(%plain, %first) : (!descriptor, i64) -> i32
  return %x, %y : i32, i32
}
