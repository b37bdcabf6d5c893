// mlirplay 1
// targets: all
// arg: [[[1], [2]], [[3], [4]], [[5], [6]]]
// arg: [[true, false], [false, true], [true, true]]
// expect result: [[1, -1, 5], [-1, 4, 6]]

func.func @read(%m: memref<3x2x1xi32>, %mask: vector<3x2xi1>) -> vector<2x3xi32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %r = vector.transfer_read %m[%c0, %c0, %c0], %pad, %mask {permutation_map = affine_map<(i, j, k) -> (j, i)>}
    : memref<3x2x1xi32>, vector<2x3xi32>
  return %r : vector<2x3xi32>
}
