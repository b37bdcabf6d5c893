// mlirplay 1
// arg: iota
// targets: all
// expect result: [[5, 7], [9, 11]]

// After bufferization this result may be a view of the argument.
func.func @slice(%t: tensor<3x4xi32>) -> tensor<2x2xi32> {
  %s = tensor.extract_slice %t[1, 1] [2, 2] [1, 2] : tensor<3x4xi32> to tensor<2x2xi32>
  return %s : tensor<2x2xi32>
}
