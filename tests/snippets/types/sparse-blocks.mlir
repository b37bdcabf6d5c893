// mlirplay 1
// arg: [[0, 2, 0, 0], [3, 0, 4, 0], [0, 0, 0, 0], [0, 0, 5, 6]]
// arg: [[0, 2, 0, 0], [3, 0, 4, 0], [0, 0, 0, 0], [0, 0, 5, 6]]
// targets: all
// expect result: [[0, 2, 0, 0], [3, 0, 4, 0], [0, 0, 0, 0], [0, 0, 5, 6]]
// expect result: [[0, 2, 0, 0], [3, 0, 4, 0], [0, 0, 0, 0], [0, 0, 5, 6]]

// The sparsifier reads what was packed for it, and packs what is read back.
#format = #sparse_tensor.encoding<{map = (i, j) -> (i floordiv 2 : dense, j floordiv 2 : compressed, i mod 2 : dense, j mod 2 : dense)}>
func.func @both_ways(%sparse: tensor<4x4xf32, #format>, %dense: tensor<4x4xf32>) -> (tensor<4x4xf32>, tensor<4x4xf32, #format>) {
  %unpacked = sparse_tensor.convert %sparse : tensor<4x4xf32, #format> to tensor<4x4xf32>
  %packed = sparse_tensor.convert %dense : tensor<4x4xf32> to tensor<4x4xf32, #format>
  return %unpacked, %packed : tensor<4x4xf32>, tensor<4x4xf32, #format>
}
