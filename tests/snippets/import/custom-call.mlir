// mlirplay 1
// expect status: unsupported
// expect line: my_kernel
// expect mentions: my_kernel

func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %r = stablehlo.custom_call @my_kernel(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
