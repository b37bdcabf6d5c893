// mlirplay 1
// targets: all
// arg: [[1, 2, 3], [4, 5, 6]]
// arg: 1
// expect result: [2, 5]

!column = memref<?x?xi32, strided<[?, 1], offset: 1>>
!list = memref<?xi32, strided<[?], offset: 1>>

func.func @column(%m: memref<?x?xi32>, %width: index) -> !list {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi32>
  %column = memref.subview %m[0, 1][%rows, %width][1, 1] : memref<?x?xi32> to !column
  %list = memref.collapse_shape %column [[0, 1]] : !column into !list
  return %list : !list
}
