// mlirplay 1
// title: Softmax
// description: Rows of scores become probabilities, in linalg on tensors.
// arg: [[1, 2, 3, 4], [0, 0, 0, 0], [5, 1, 1, -2]]
// targets: all
// expect result:
// | [[0.032058604, 0.087144315, 0.23688282, 0.6439143],
// |  [0.25, 0.25, 0.25, 0.25],
// |  [0.96381533, 0.017652893, 0.017652893, 0.0008788858]]

// Each row of scores becomes probabilities that sum to 1.
#cell = affine_map<(row, col) -> (row, col)>
#row = affine_map<(row, col) -> (row)>

func.func @softmax(%scores: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %grid = tensor.empty() : tensor<3x4xf32>
  %exps = linalg.exp ins(%scores : tensor<3x4xf32>)
                     outs(%grid : tensor<3x4xf32>) -> tensor<3x4xf32>

  %zeros = arith.constant dense<0.0> : tensor<3xf32>
  %sums = linalg.reduce { arith.addf }
      ins(%exps : tensor<3x4xf32>) outs(%zeros : tensor<3xf32>)
      dimensions = [1]

  %shares = linalg.generic {
      indexing_maps = [#row, #cell],
      iterator_types = ["parallel", "parallel"]}
      ins(%sums : tensor<3xf32>) outs(%exps : tensor<3x4xf32>) {
  ^bb0(%sum: f32, %exp: f32):
    %share = arith.divf %exp, %sum : f32
    linalg.yield %share : f32
  } -> tensor<3x4xf32>
  return %shares : tensor<3x4xf32>
}
