// mlirplay 1
// targets: all
// arg: [1, -2]
// expect result: [1, 2]
// expect verified: lowered
// expect diagnostics: none

func.func @magnitude(%t: tensor<2xi32>) -> tensor<2xi32> {
  %r = tosa.abs %t : (tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
