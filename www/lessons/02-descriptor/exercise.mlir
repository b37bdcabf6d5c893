// mlirplay 1
// entry: caller
// arg: [11, 21, 12, 22, 13, 23]
// targets: all aarch64
// expect result: [[11, 12, 13], [21, 22, 0]]
// expect result: [[11, 22], [21, 13], [12, 0]]

!matrix = memref<?x?xi32, strided<[?, ?]>>

// %data holds the first column, then the second, and so on.
func.func @as_matrix(%data: memref<?xi32>, %rows: index,
                     %columns: index) -> !matrix {
  %c1 = arith.constant 1 : index
  %m = memref.reinterpret_cast %data to
      offset: [0], sizes: [%rows, %columns],
      strides: [%columns, %c1]
      : memref<?xi32> to !matrix
  return %m : !matrix
}

// The rest checks your answer. Leave it as it is.

func.func @caller(%data: memref<?xi32>) -> (!matrix, !matrix) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %wide = call @as_matrix(%data, %c2, %c3)
      : (memref<?xi32>, index, index) -> !matrix
  %tall = call @as_matrix(%data, %c3, %c2)
      : (memref<?xi32>, index, index) -> !matrix

  // A view shows this later store, and a copy does not.
  %zero = arith.constant 0 : i32
  affine.store %zero, %data[5] : memref<?xi32>
  return %wide, %tall : !matrix, !matrix
}
