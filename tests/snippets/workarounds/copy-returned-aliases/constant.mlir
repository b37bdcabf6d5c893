// mlirplay 1
// arg: 9
// targets: all
// expect result: [9, 2]
// expect result: [1, 2]

func.func @main(%x: i32) -> (tensor<2xi32>, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %first = call @constant() : () -> tensor<2xi32>
  %changed = tensor.insert %x into %first[%c0] : tensor<2xi32>
  %second = call @constant() : () -> tensor<2xi32>
  return %changed, %second : tensor<2xi32>, tensor<2xi32>
}
func.func private @constant() -> tensor<2xi32> {
  %t = arith.constant dense<[1, 2]> : tensor<2xi32>
  return %t : tensor<2xi32>
}
