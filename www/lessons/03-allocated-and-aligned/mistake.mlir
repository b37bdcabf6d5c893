// mlirplay 1
// entry: caller
// arg: [[1, 1], [2, 1], [3, 1]]
// targets: x86_64 riscv64 aarch64
// checked: false
// expect result: [[0.5, 0.5], [0.7310586, 0.26894143], [0.8807971, 0.11920292]]
// expect result: [[0.5, 0], [0.5, 0], [0.7310586, 0], [0.26894143, 0], [0.8807971, 0.5], [0.11920292, 0.5]]

!ptr = !llvm.ptr
!matrix = memref<3x2xf32>
!both = memref<6x2xf32>
!descriptor = !llvm.struct<(
    ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>

func.func @caller(%x: !matrix) -> (!matrix, !both) {
  %y = call @softmax(%x) : (!matrix) -> !matrix
  %d = builtin.unrealized_conversion_cast %y
      : !matrix to !descriptor
  %allocated = llvm.extractvalue %d[0] : !descriptor
  %aligned = llvm.extractvalue %d[1] : !descriptor

  %both = memref.alloc() : !both
  affine.for %i = 0 to 6 {
    %right = func.call @at(%aligned, %i) : (!ptr, index) -> f32
    %wrong = func.call @at(%allocated, %i) : (!ptr, index) -> f32
    affine.store %right, %both[%i, 0] : !both
    affine.store %wrong, %both[%i, 1] : !both
  }
  return %y, %both : !matrix, !both
}

func.func private @at(%base: !ptr, %i: index) -> f32 {
  %n = arith.index_cast %i : index to i64
  %p = llvm.getelementptr %base[%n] : (!ptr, i64) -> !ptr, f32
  %x = llvm.load %p : !ptr -> f32
  return %x : f32
}

func.func private @softmax(%x: !matrix) -> !matrix {
  // memref.view moves `aligned`, and leaves `allocated` alone.
  %gap = arith.constant 16 : index
  %zero = arith.constant 0 : i8
  %block = memref.alloc() : memref<40xi8>
  linalg.fill ins(%zero : i8) outs(%block : memref<40xi8>)
  %y = memref.view %block[%gap][] : memref<40xi8> to !matrix

  linalg.exp ins(%x : !matrix) outs(%y : !matrix)
  affine.for %row = 0 to 3 {
    %a = affine.load %y[%row, 0] : !matrix
    %b = affine.load %y[%row, 1] : !matrix
    %sum = arith.addf %a, %b : f32
    %p = arith.divf %a, %sum : f32
    %q = arith.divf %b, %sum : f32
    affine.store %p, %y[%row, 0] : !matrix
    affine.store %q, %y[%row, 1] : !matrix
  }
  return %y : !matrix
}
