// mlirplay 1
// title: Attention
// description: softmax(Q·Kᵀ / √d)·V for three tokens, with its weights.
// arg: [[2, 0, 0, 0], [0, 2, 2, 0], [1, 1, 1, 1]]
// arg: [[2, 0, 0, 0], [0, 2, 0, 0], [0, 0, 2, 2]]
// arg: [[10, 1], [20, 2], [30, 4]]
// targets: all
// expect result: [[13.1952095, 1.4260279], [24.049316, 2.8732421], [23.641754, 2.9402921]]
// expect result:
// | [[0.78698605, 0.10650698, 0.10650698],
// |  [0.06337894, 0.46831053, 0.46831053],
// |  [0.21194156, 0.21194156, 0.57611686]]

// One head of scaled dot-product attention. It returns the output, and the weights behind it.
#query = affine_map<(i, j, d) -> (i, d)>
#key = affine_map<(i, j, d) -> (j, d)>
#score = affine_map<(i, j, d) -> (i, j)>
!tokens = tensor<3x4xf32>
!scores = tensor<3x3xf32>
!values = tensor<3x2xf32>

func.func @attention(%q: !tokens, %k: !tokens, %v: !values) -> (!values, !scores) {
  // The indexing maps transpose K.
  %no_scores = arith.constant dense<0.0> : !scores
  %dots = linalg.matmul indexing_maps = [#query, #key, #score]
      ins(%q, %k : !tokens, !tokens) outs(%no_scores : !scores) -> !scores

  %root_of_depth = arith.constant dense<2.0> : !scores
  %scaled = arith.divf %dots, %root_of_depth : !scores

  %empty = tensor.empty() : !scores
  %weights = linalg.softmax dimension(1)
      ins(%scaled : !scores) outs(%empty : !scores) -> !scores

  %no_values = arith.constant dense<0.0> : !values
  %output = linalg.matmul ins(%weights, %v : !scores, !values)
                          outs(%no_values : !values) -> !values
  return %output, %weights : !values, !scores
}
