// mlirplay 1
// arg: [[1, 2, 3], [4, 5, 6]]
// arg: 2
// targets: all
// expect result: [1, 2, 4, 5]

func.func @main(%t: tensor<2x3xi32>, %n: index) -> tensor<?xi32> {
  %slice = tensor.extract_slice %t[0, 0] [2, %n] [1, 1] : tensor<2x3xi32> to tensor<2x?xi32>
  %r = call @flatten(%slice) : (tensor<2x?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}
func.func private @flatten(%t: tensor<2x?xi32>) -> tensor<?xi32> {
  %r = tensor.collapse_shape %t [[0, 1]] : tensor<2x?xi32> into tensor<?xi32>
  return %r : tensor<?xi32>
}
