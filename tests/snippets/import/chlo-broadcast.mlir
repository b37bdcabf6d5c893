// mlirplay 1
// arg: [[1, 2], [3, 4]]
// arg: [10, 20]
// targets: all
// expect result: [[11, 22], [13, 24]]

func.func @main(%x: tensor<2x2xf32>, %row: tensor<2xf32>) -> tensor<2x2xf32> {
  %r = chlo.broadcast_add %x, %row {broadcast_dimensions = array<i64: 1>} : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
