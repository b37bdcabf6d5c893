// mlirplay 1
// targets: all
// pipeline: --sparsifier
// arg: [0, 5, 0, 7]
// expect result: 2
// expect mentions: enable-runtime-library=false

#sparse = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
func.func @count(%dense: tensor<4xi32>) -> index {
  %sparse = sparse_tensor.convert %dense : tensor<4xi32> to tensor<4xi32, #sparse>
  %count = sparse_tensor.number_of_entries %sparse : tensor<4xi32, #sparse>
  return %count : index
}
