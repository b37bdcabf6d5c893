// mlirplay 1
// entry: poke_copy
// arg: [1, 2, 3]
// targets: all
// expect result: [1, 99, 3]
// expect argument 0: [1, 2, 3]

// Bufferization may not write into an argument that is marked read-only.
func.func @poke_copy(%t: tensor<3xi32> {bufferization.writable = false}) -> tensor<3xi32> {
  %c1 = arith.constant 1 : index
  %v = arith.constant 99 : i32
  %r = tensor.insert %v into %t[%c1] : tensor<3xi32>
  return %r : tensor<3xi32>
}
