// mlirplay 1
// targets: all
// pipeline: --linalg-generalize-named-ops --tosa-to-arith
// finish: true
// arg: [1, 2]
// expect result: [2, 4]

func.func @twice(%x: tensor<2xf32>) -> tensor<2xf32> {
  %r = linalg.add ins(%x, %x : tensor<2xf32>, tensor<2xf32>) outs(%x : tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
