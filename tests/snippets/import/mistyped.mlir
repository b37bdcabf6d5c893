// mlirplay 1
// expect status: compile_error
// expect line: stablehlo.dot

func.func @main(%x: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %same = stablehlo.abs %x : tensor<2x3xf32>
  %r = stablehlo.dot %x, %same : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
