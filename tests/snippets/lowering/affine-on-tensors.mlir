// mlirplay 1
// targets: all
// arg: [1, 2]
// expect result: [8, 16]

func.func @eightfold(%t: tensor<2xf32>) -> tensor<2xf32> {
  %r = affine.for %i = 0 to 3 iter_args(%x = %t) -> tensor<2xf32> {
    %twice = arith.addf %x, %x : tensor<2xf32>
    affine.yield %twice : tensor<2xf32>
  }
  return %r : tensor<2xf32>
}
