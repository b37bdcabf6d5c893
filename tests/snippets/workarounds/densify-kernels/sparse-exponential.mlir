// mlirplay 1
// targets: all
// arg: [0, 1]
// expect result: [1, 2.7182817]

#sparse = #sparse_tensor.encoding<{map = (d) -> (d : compressed)}>

func.func @exponential(%x: tensor<2xf32>) -> tensor<2xf32> {
  %a = sparse_tensor.convert %x : tensor<2xf32> to tensor<2xf32, #sparse>
  %empty = tensor.empty() : tensor<2xf32>
  %r = linalg.exp ins(%a : tensor<2xf32, #sparse>) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
