// mlirplay 1
// entry: caller
// arg: [[11, 12, 13, 14], [21, 22, 23, 24], [31, 32, 33, 34]]
// arg: [[11, 12, 13], [21, 22, 23]]
// targets: all aarch64
// expect result: [[11, 14], [31, 34]]
// expect result: [[0, 13], [21, 23]]

!corners = memref<2x2xi32, strided<[?, ?], offset: ?>>

func.func @corners(%m: memref<?x?xi32>) -> !corners {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi32>
  %columns = memref.dim %m, %c1 : memref<?x?xi32>
  %view = memref.subview %m[%c0, %c0] [2, 2] [%c1, %c1]
      : memref<?x?xi32> to !corners
  return %view : !corners
}

// The rest checks your answer. Leave it as it is.

func.func @caller(%large: memref<?x?xi32>, %small: memref<?x?xi32>)
    -> (!corners, !corners) {
  %a = call @corners(%large) : (memref<?x?xi32>) -> !corners
  %b = call @corners(%small) : (memref<?x?xi32>) -> !corners

  // A view shows this later store, and a copy does not.
  %zero = arith.constant 0 : i32
  affine.store %zero, %small[0, 0] : memref<?x?xi32>
  return %a, %b : !corners, !corners
}
