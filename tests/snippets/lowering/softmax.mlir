// mlirplay 1
// targets: all
// arg: [[1, 1], [2, 1]]
// expect result: [[0.5, 0.5], [0.7310586, 0.26894143]]

func.func @rows(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %empty = tensor.empty() : tensor<2x2xf32>
  %r = linalg.softmax dimension(1) ins(%x : tensor<2x2xf32>) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
