// mlirplay 1
// targets: all
// arg: [0.5, -1, 30]
// expect result: [2, -4, 120]

!q = !quant.uniform<i8<-127:127>:f32, 0.25>
func.func @stored(%x: tensor<3xf32>) -> tensor<3xi8> {
  %q = quant.qcast %x : tensor<3xf32> to tensor<3x!q>
  %r = quant.scast %q : tensor<3x!q> to tensor<3xi8>
  return %r : tensor<3xi8>
}
