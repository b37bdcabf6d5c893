// mlirplay 1
// targets: all
// arg: [1, 2]
// expect result: [[1, 2]]
// expect result: [2, 4]

// Lowering the pack folds every op, and the folder of this reduction would drop its accumulator.
func.func @both(%t: tensor<2xi32>) -> (tensor<1x2xi32>, vector<2xi32>) {
  %room = tensor.empty() : tensor<1x2xi32>
  %packed = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %room : tensor<2xi32> -> tensor<1x2xi32>
  %v = arith.constant dense<[1, 2]> : vector<2xi32>
  %sum = vector.multi_reduction <add>, %v, %v [] : vector<2xi32> to vector<2xi32>
  return %packed, %sum : tensor<1x2xi32>, vector<2xi32>
}
