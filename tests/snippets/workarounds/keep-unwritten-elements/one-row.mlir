// mlirplay 1
// targets: all
// arg: [7, 8]
// expect result: [[7, 8], [103, 104]]

func.func @patch(%v: vector<2xi32>) -> tensor<2x2xi32> {
  %c0 = arith.constant 0 : index
  %t = arith.constant dense<[[101, 102], [103, 104]]> : tensor<2x2xi32>
  %r = vector.transfer_write %v, %t[%c0, %c0] : vector<2xi32>, tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
