// mlirplay 1
// targets: all
// arg: [[[0, 0, 0], [0, 0, 0]], [[0, 0, 0], [0, 0, 0]]]
// arg: [[1, 2], [3, 4], [5, 6]]
// arg: [[true, false, true], [false, true, true]]
// expect argument 0: [[[1, 0, 5], [0, 0, 0]], [[0, 4, 6], [0, 0, 0]]]

func.func @write(%m: memref<2x2x3xi32>, %v: vector<3x2xi32>, %mask: vector<2x3xi1>) {
  %c0 = arith.constant 0 : index
  vector.transfer_write %v, %m[%c0, %c0, %c0], %mask {permutation_map = affine_map<(i, j, k) -> (k, i)>}
    : vector<3x2xi32>, memref<2x2x3xi32>
  return
}
