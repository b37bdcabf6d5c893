!matrix = memref<?x?xi32, strided<[?, ?]>>

// %data holds the first column, then the second, and so on.
func.func @as_matrix(%data: memref<?xi32>, %rows: index,
                     %columns: index) -> !matrix {
  %c1 = arith.constant 1 : index
  %m = memref.reinterpret_cast %data to
      offset: [0], sizes: [%rows, %columns],
      strides: [%c1, %rows]
      : memref<?xi32> to !matrix
  return %m : !matrix
}
