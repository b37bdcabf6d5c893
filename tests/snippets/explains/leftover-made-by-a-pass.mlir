// mlirplay 1
// targets: all
// pipeline: --lower-affine --expand-strided-metadata --convert-to-llvm --reconcile-unrealized-casts
// expect status: compile_error
// expect line: 2
// expect mentions: affine.apply, which a pass made from this memref.subview
// expect mentions: lower-affine

func.func @start(%m: memref<3x2xi32>, %row: index, %i: index) -> i32 {
  %view = memref.subview %m[%row, 0] [1, 2] [1, 1] : memref<3x2xi32> to memref<2xi32, strided<[1], offset: ?>>
  %v = memref.load %view[%i] : memref<2xi32, strided<[1], offset: ?>>
  return %v : i32
}
