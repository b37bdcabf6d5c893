// mlirplay 1
// entry: %model.1
// targets: all
// expect result: [[[[1.5, 2.5]]]]
// expect result: [[[[2.25, 6.25]]]]

// No arguments, two rank-4 results, and a name that is not a C identifier.
func.func @"%model.1"() -> (tensor<1x1x1x2xf32>, tensor<1x1x1x2xf32>) {
  %a = arith.constant dense<[[[[1.5, 2.5]]]]> : tensor<1x1x1x2xf32>
  %b = arith.mulf %a, %a : tensor<1x1x1x2xf32>
  return %a, %b : tensor<1x1x1x2xf32>, tensor<1x1x1x2xf32>
}
