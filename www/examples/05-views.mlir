// mlirplay 1
// title: Views without copies
// description: A transpose, a window and a diagonal that all share one buffer.
// arg: iota
// targets: all
// expect result: [[0, 4, 8, 12], [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15]]
// expect result: [[5, 6], [9, 10]]
// expect result: [0, 5, 10, 15]

// No element is moved here. Each result is a new descriptor over the argument's buffer:
// the Convention tab shows their offsets and strides.
!transposed = memref<4x4xi32, strided<[1, 4]>>
!window = memref<2x2xi32, strided<[4, 1], offset: 5>>
!diagonal = memref<4xi32, strided<[5]>>

func.func @views(%m: memref<4x4xi32>) -> (!transposed, !window, !diagonal) {
  %t = memref.transpose %m (i, j) -> (j, i) : memref<4x4xi32> to !transposed
  %w = memref.subview %m[1, 1] [2, 2] [1, 1] : memref<4x4xi32> to !window
  %d = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [5]
      : memref<4x4xi32> to !diagonal
  return %t, %w, %d : !transposed, !window, !diagonal
}
