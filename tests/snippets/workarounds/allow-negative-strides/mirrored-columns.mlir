// mlirplay 1
// targets: all
// arg: 0
// arg: 2
// expect result: 7

// Column 2 of the mirrored matrix is column 0 of the matrix.
func.func @overwrite(%matrix: memref<2x3xi64>, %column: index) -> i64 {
  %c0 = arith.constant 0 : index
  %five = arith.constant 5 : i64
  %seven = arith.constant 7 : i64
  %mirrored = memref.reinterpret_cast %matrix to offset: [2], sizes: [2, 3], strides: [3, -1]
    : memref<2x3xi64> to memref<2x3xi64, strided<[3, -1], offset: 2>>
  memref.store %five, %matrix[%c0, %c0] : memref<2x3xi64>
  memref.store %seven, %mirrored[%c0, %column] : memref<2x3xi64, strided<[3, -1], offset: 2>>
  %r = memref.load %matrix[%c0, %c0] : memref<2x3xi64>
  return %r : i64
}
