// mlirplay 1
// arg: [7, 8]
// arg: [[1, 2, 3], [4, 5, 6]]
// arg: [[1, 2], [0, 0]]
// targets: all
// expect result: [[8, 2, 3], [4, 5, 7]]

func.func @put(%new: tensor<2xi32>, %t: tensor<2x3xi32>, %at: tensor<2x2xi32>) -> tensor<2x3xi32> {
  %r = tensor.scatter %new into %t[%at] scatter_dims([0, 1]) unique
      : (tensor<2xi32>, tensor<2x3xi32>, tensor<2x2xi32>) -> tensor<2x3xi32>
  return %r : tensor<2x3xi32>
}
