// mlirplay 1
// targets: all
// arg: [4, 6]
// arg: [2, 0]
// expect status: crashed
// expect line: "tosa.intdiv"
// expect mentions: zero

func.func @quotient(%a: tensor<2xi32>, %b: tensor<2xi32>) -> tensor<2xi32> {
  %r = tosa.intdiv %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
