// mlirplay 1
// targets: all
// arg: [200, 3]
// expect status: unsupported
// expect mentions: compare ui8 as signed
// expect line: tosa.reduce_max

func.func @largest(%x: tensor<2xui8>) -> tensor<1xui8> {
  %r = tosa.reduce_max %x {axis = 0 : i32} : (tensor<2xui8>) -> tensor<1xui8>
  return %r : tensor<1xui8>
}
