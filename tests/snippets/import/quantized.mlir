// mlirplay 1
// arg: [0.26, -1, 100]
// targets: all
// expect status: unsupported
// expect line: uniform_quantize

func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %q = stablehlo.uniform_quantize %x : (tensor<3xf32>) -> tensor<3x!quant.uniform<i8:f32, 0.5:3>>
  %r = stablehlo.uniform_dequantize %q : (tensor<3x!quant.uniform<i8:f32, 0.5:3>>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}
