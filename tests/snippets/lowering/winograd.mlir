// mlirplay 1
// targets: all
// arg: 1
// expect result: [[[[1]], [[-0.5]], [[-1.5]], [[-1]]], [[[-0.5]], [[0.25]], [[0.75]], [[0.5]]], [[[-1.5]], [[0.75]], [[2.25]], [[1.5]]], [[[-1]], [[0.5]], [[1.5]], [[1]]]]

// G g Gᵀ, where the rows of G sum to -1, 0.5, 1.5 and 1.
func.func @filter(%kernel: tensor<1x3x3x1xf32>) -> tensor<4x4x1x1xf32> {
  %empty = tensor.empty() : tensor<4x4x1x1xf32>
  %r = linalg.winograd_filter_transform fmr(F_2_3) ins(%kernel : tensor<1x3x3x1xf32>) outs(%empty : tensor<4x4x1x1xf32>) -> tensor<4x4x1x1xf32>
  return %r : tensor<4x4x1x1xf32>
}
