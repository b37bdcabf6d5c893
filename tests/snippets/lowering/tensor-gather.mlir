// mlirplay 1
// arg: [[1, 2, 3], [4, 5, 6]]
// arg: [[2], [0]]
// targets: all
// expect result: [[3, 6], [1, 4]]
// expect result: [[[3], [6]], [[1], [4]]]

func.func @columns(%t: tensor<2x3xi32>, %at: tensor<2x1xindex>) -> (tensor<2x2xi32>, tensor<2x2x1xi32>) {
  %reduced = tensor.gather %t[%at] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>
  %kept = tensor.gather %t[%at] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2x1xi32>
  return %reduced, %kept : tensor<2x2xi32>, tensor<2x2x1xi32>
}
