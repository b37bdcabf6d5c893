// mlirplay 1
// targets: all
// bare_pointers: true
// arg: [1, 2]
// expect result: [2, 4]
// expect result: [5, 6]

// Neither result's data is where its `allocated` would point.
func.func @results(%x: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %empty = tensor.empty() : tensor<2xi32>
  %sum = linalg.add ins(%x, %x : tensor<2xi32>, tensor<2xi32>) outs(%empty : tensor<2xi32>) -> tensor<2xi32>
  %global = arith.constant dense<[5, 6]> : tensor<2xi32>
  return %sum, %global : tensor<2xi32>, tensor<2xi32>
}
