// mlirplay 1
// targets: all
// arg: [[0, 2, 0], [3, 0, 4]]
// expect result: [[0, 4, 0], [9, 0, 16]]
// expect result: 3

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @squares(%dense: tensor<2x3xf64>) -> (tensor<2x3xf64>, index) {
  %sparse = sparse_tensor.convert %dense : tensor<2x3xf64> to tensor<2x3xf64, #csr>
  %empty = tensor.empty() : tensor<2x3xf64, #csr>
  %squares = linalg.mul ins(%sparse, %sparse : tensor<2x3xf64, #csr>, tensor<2x3xf64, #csr>)
    outs(%empty : tensor<2x3xf64, #csr>) -> tensor<2x3xf64, #csr>
  %count = sparse_tensor.number_of_entries %squares : tensor<2x3xf64, #csr>
  %r = sparse_tensor.convert %squares : tensor<2x3xf64, #csr> to tensor<2x3xf64>
  return %r, %count : tensor<2x3xf64>, index
}
