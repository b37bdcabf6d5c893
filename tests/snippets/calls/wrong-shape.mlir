// mlirplay 1
// arg: [[1,1],[2,1]]
// targets: all
// expect status: invalid_arguments
// expect mentions: 3x2

// The refusal names the shape that the type needs.
func.func @softmax(%x: tensor<3x2xf32>) {
  return
}
