// mlirplay 1
// entry: forward
// targets: all
// expect status: invalid_arguments
// expect mentions: softmax

// An unknown entry is answered with the functions that there are.
func.func @softmax(%x: tensor<3x2xf32>) {
  return
}
