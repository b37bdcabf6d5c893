// mlirplay 1
// targets: all
// arg: [1.5, 1e30]
// expect result: [1.5, inf]

func.func @halves(%x: tensor<2xbf16>) -> tensor<2xf16> {
  %r = tosa.cast %x : (tensor<2xbf16>) -> tensor<2xf16>
  return %r : tensor<2xf16>
}
