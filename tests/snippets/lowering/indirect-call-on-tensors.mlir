// mlirplay 1
// arg: false
// arg: [2, 3]
// targets: all
// expect result: [4, 9]

func.func @main(%adds: i1, %t: tensor<2xi32>) -> tensor<2xi32> {
  %twice = func.constant @twice : (tensor<2xi32>) -> tensor<2xi32>
  %square = func.constant @square : (tensor<2xi32>) -> tensor<2xi32>
  %chosen = arith.select %adds, %twice, %square : (tensor<2xi32>) -> tensor<2xi32>
  %r = func.call_indirect %chosen(%t) : (tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
func.func private @twice(%t: tensor<2xi32>) -> tensor<2xi32> {
  %r = arith.addi %t, %t : tensor<2xi32>
  return %r : tensor<2xi32>
}
func.func private @square(%t: tensor<2xi32>) -> tensor<2xi32> {
  %r = arith.muli %t, %t : tensor<2xi32>
  return %r : tensor<2xi32>
}
