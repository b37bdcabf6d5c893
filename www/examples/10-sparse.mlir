// mlirplay 1
// title: Sparse matrix times vector
// description: The matrix is compressed to CSR, and the kernel visits only its nonzeros.
// arg: [[2, 0, 0, 0, 0, 1], [0, 0, 3, 0, 0, 0], [0, 0, 0, 0, 0, 0], [0, 4, 0, 0, 5, 0]]
// arg: [1, 10, 100, 1000, 10000, 100000]
// targets: all
// expect prints: pos[1] : ( 0, 2, 3, 3, 5 )
// expect result: [100002, 300, 0, 50040]
// expect result: 5

// The kernel is a plain linalg.matvec. The encoding in the matrix's type is what
// makes the compiler write loops over the stored entries alone.
#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
!sparse = tensor<4x6xf64, #CSR>

func.func @spmv(%dense: tensor<4x6xf64>, %x: tensor<6xf64>) -> (tensor<4xf64>, index) {
  %matrix = sparse_tensor.convert %dense : tensor<4x6xf64> to !sparse
  sparse_tensor.print %matrix : !sparse
  %stored = sparse_tensor.number_of_entries %matrix : !sparse

  %zeros = arith.constant dense<0.0> : tensor<4xf64>
  %y = linalg.matvec ins(%matrix, %x : !sparse, tensor<6xf64>)
                     outs(%zeros : tensor<4xf64>) -> tensor<4xf64>
  bufferization.dealloc_tensor %matrix : !sparse
  return %y, %stored : tensor<4xf64>, index
}
