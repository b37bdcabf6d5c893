// mlirplay 1
// targets: all
// arg: [7, 8, 9]
// arg: [false, true, false]
// expect result: [101, 8, 103]

func.func @patch(%v: vector<3xi32>, %mask: vector<3xi1>) -> tensor<3xi32> {
  %c0 = arith.constant 0 : index
  %t = arith.constant dense<[101, 102, 103]> : tensor<3xi32>
  %r = vector.transfer_write %v, %t[%c0], %mask : vector<3xi32>, tensor<3xi32>
  return %r : tensor<3xi32>
}
