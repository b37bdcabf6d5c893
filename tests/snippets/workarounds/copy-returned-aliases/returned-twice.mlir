// mlirplay 1
// arg: 9
// targets: all
// expect result: [0, 9]
// expect result: [9, 9]

func.func @main(%x: i32) -> (tensor<2xi32>, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %a, %b = call @twice(%x) : (i32) -> (tensor<2xi32>, tensor<2xi32>)
  %changed = tensor.insert %zero into %a[%c0] : tensor<2xi32>
  return %changed, %b : tensor<2xi32>, tensor<2xi32>
}
func.func private @twice(%x: i32) -> (tensor<2xi32>, tensor<2xi32>) {
  %t = tensor.splat %x : tensor<2xi32>
  return %t, %t : tensor<2xi32>, tensor<2xi32>
}
