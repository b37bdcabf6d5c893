// mlirplay 1
// targets: all
// arg: [[[1], [2], [3]], [[4], [5], [6]]]
// arg: [[true, false, true], [false, true, true]]
// expect result: [[[1, -1], [1, -1]], [[-1, 5], [-1, 5]], [[3, 6], [3, 6]]]

func.func @read(%m: memref<2x3x1xi32>, %mask: vector<2x3xi1>) -> vector<3x2x2xi32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %r = vector.transfer_read %m[%c0, %c0, %c0], %pad, %mask
    {permutation_map = affine_map<(i, j, k) -> (j, 0, i)>, in_bounds = [false, true, false]}
    : memref<2x3x1xi32>, vector<3x2x2xi32>
  return %r : vector<3x2x2xi32>
}
