// mlirplay 1
// arg: 1
// arg: [10, 20]
// arg: [100, 200]
// targets: all
// expect result: [111, 221]

func.func @main(%x: tensor<2xi32>) -> tensor<2xi32> {
  %elided = arith.constant dense_resource<__elided__> : tensor<2xi32>
  %a = arith.addi %x, %elided : tensor<2xi32>
  %b = call @shift(%a) : (tensor<2xi32>) -> tensor<2xi32>
  return %b : tensor<2xi32>
}
func.func private @shift(%x: tensor<2xi32>) -> tensor<2xi32> {
  %missing = arith.constant dense_resource<bias> : tensor<2xi32>
  %r = arith.addi %x, %missing : tensor<2xi32>
  return %r : tensor<2xi32>
}
