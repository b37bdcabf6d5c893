// mlirplay 1
// arg: [1, 2, 3]
// targets: all
// expect result: [2, 4, 6]

// A tensor result becomes a descriptor that the callee fills in.
func.func @twice(%x: tensor<3xf32>) -> tensor<3xf32> {
  %e = tensor.empty() : tensor<3xf32>
  %r = linalg.add ins(%x, %x : tensor<3xf32>, tensor<3xf32>) outs(%e : tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}
