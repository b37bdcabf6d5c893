// mlirplay 1
// title: Matrix product
// description: linalg.matmul on tensors that take their sizes from the arguments.
// arg: [[1, 2, 3], [4, 5, 6]]
// arg: [[1, 0, 2, -1], [0, 1, 2, 0], [1, 1, 2, 0.5]]
// targets: all
// expect result: [[4, 5, 12, 0.5], [10, 11, 30, -1]]

// The sizes come from the arguments. Try 256x256xf32=random(1) for both.
!matrix = tensor<?x?xf32>

func.func @matmul(%a: !matrix, %b: !matrix) -> !matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %a, %c0 : !matrix
  %columns = tensor.dim %b, %c1 : !matrix
  %a_depth = tensor.dim %a, %c1 : !matrix
  %b_depth = tensor.dim %b, %c0 : !matrix
  %fits = arith.cmpi eq, %a_depth, %b_depth : index
  cf.assert %fits, "a needs as many columns as b has rows"

  // matmul adds to its output, which therefore has to start at zero.
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty(%rows, %columns) : !matrix
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !matrix) -> !matrix
  %product = linalg.matmul ins(%a, %b : !matrix, !matrix)
                           outs(%zeros : !matrix) -> !matrix
  return %product : !matrix
}
