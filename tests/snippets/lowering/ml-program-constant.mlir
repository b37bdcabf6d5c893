// mlirplay 1
// targets: all
// arg: [1, 2]
// expect result: [3, 6]

ml_program.global private @weights(dense<3.0> : tensor<2xf32>) : tensor<2xf32>
func.func @scale(%x: tensor<2xf32>) -> tensor<2xf32> {
  %weights = ml_program.global_load_const @weights : tensor<2xf32>
  %r = arith.mulf %x, %weights : tensor<2xf32>
  return %r : tensor<2xf32>
}
