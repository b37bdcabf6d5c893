// mlirplay 1
// arg: 0x3xf32=
// targets: all
// expect result: array([], shape=(0, 3))
// expect result: 3

// An empty tensor keeps its other sizes.
func.func @f(%t: tensor<?x?xf32>) -> (tensor<?x?xf32>, index) {
  %c1 = arith.constant 1 : index
  %negated = arith.negf %t : tensor<?x?xf32>
  %columns = tensor.dim %t, %c1 : tensor<?x?xf32>
  return %negated, %columns : tensor<?x?xf32>, index
}
