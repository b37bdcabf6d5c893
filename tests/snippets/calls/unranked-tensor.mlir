// mlirplay 1
// arg: [[[1, 2]], [[3, 4]]]
// targets: all
// expect result: 3
// expect result: [[[1, 2]], [[3, 4]]]

func.func @f(%t: tensor<*xf16>) -> (index, tensor<*xf16>) {
  %rank = tensor.rank %t : tensor<*xf16>
  return %rank, %t : index, tensor<*xf16>
}
