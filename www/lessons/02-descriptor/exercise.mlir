// mlirplay 1
// arg: [11, 21, 12, 22, 13, 23]
// arg: 2
// arg: 3
// targets: all
// expect result: [[11, 12, 13], [21, 22, 23]]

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
