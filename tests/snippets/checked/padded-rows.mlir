// mlirplay 1
// targets: all
// arg: iota
// expect result: [[0, 2, 4], [6, 8, 10]]
// expect diagnostics: none

// A row of three floats takes the room of four on its way through the stack.
func.func @doubled(%x: tensor<2x3xf32>) -> vector<2x3xf32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x3xf32>
  %sum = linalg.add ins(%x, %x : tensor<2x3xf32>, tensor<2x3xf32>) outs(%empty : tensor<2x3xf32>) -> tensor<2x3xf32>
  %v = vector.transfer_read %sum[%c0, %c0], %pad : tensor<2x3xf32>, vector<2x3xf32>
  return %v : vector<2x3xf32>
}
