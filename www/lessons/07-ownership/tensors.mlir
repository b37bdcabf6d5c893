// mlirplay 1
// arg: [1, 2, 3]
// arg: 9
// targets: all aarch64
// views: convention
// expect result: [9, 2, 3]
// expect argument 0: [9, 2, 3]

// tensor.insert gives a new tensor. Nothing here reads %t
// afterwards, so bufferization writes in place.
func.func @with_first(%t: tensor<3xi32>, %x: i32) -> tensor<3xi32> {
  %c0 = arith.constant 0 : index
  %changed = tensor.insert %x into %t[%c0] : tensor<3xi32>
  return %changed : tensor<3xi32>
}
