// mlirplay 1
// targets: all
// arg: [[1], [2]]
// arg: [7]
// arg: 1
// arg: 0
// expect result: [[1], [7]]

func.func @put(%t: tensor<2x1xf32>, %s: tensor<1xf32>, %i: index, %j: index) -> tensor<2x1xf32> {
  %r = tensor.insert_slice %s into %t[%i, %j] [1, 1] [2, 2] : tensor<1xf32> into tensor<2x1xf32>
  return %r : tensor<2x1xf32>
}
