// mlirplay 1
// targets: all
// arg: [1, 2]
// expect result: [11, 22]

tosa.variable @total = dense<[10, 20]> : tensor<2xi32>
func.func @accumulate(%x: tensor<2xi32>) -> tensor<2xi32> {
  %old = tosa.variable_read @total : tensor<2xi32>
  %new = tosa.add %old, %x : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  tosa.variable_write @total, %new : tensor<2xi32>
  %r = tosa.variable_read @total : tensor<2xi32>
  return %r : tensor<2xi32>
}
