// mlirplay 1
// targets: all
// arg: iota
// expect result: [[1, 5, -1], [2, 6, -1]]
// expect result: [7, 0, -1]
// expect result: [[1, 2], [5, 6]]
// expect argument 0: [[0, 1, 1, 2], [4, 5, 5, 6]]
// expect output: ( -1, 1, 3 )

func.func @read(%m: memref<2x4xindex>) -> (vector<2x3xindex>, vector<3xindex>, vector<2x2xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant -1 : index
  %transposed = vector.transfer_read %m[%c0, %c1], %pad {permutation_map = affine_map<(i, j) -> (j, i)>}
    : memref<2x4xindex>, vector<2x3xindex>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x4xindex> into memref<8xindex>
  %at = arith.constant dense<[7, 0, 3]> : vector<3xindex>
  %mask = vector.constant_mask [2] : vector<3xi1>
  %pads = vector.broadcast %pad : index to vector<3xindex>
  %gathered = vector.gather %flat[%c0][%at], %mask, %pads : memref<8xindex>, vector<3xindex>, vector<3xi1>, vector<3xindex> into vector<3xindex>
  %block = vector.load %m[%c0, %c1] : memref<2x4xindex>, vector<2x2xindex>
  %c2 = arith.constant 2 : index
  vector.store %block, %m[%c0, %c2] : memref<2x4xindex>, vector<2x2xindex>
  %steps = vector.step : vector<3xindex>
  %even = arith.addi %steps, %steps : vector<3xindex>
  %odd = arith.addi %even, %pads : vector<3xindex>
  %signed = arith.index_cast %odd : vector<3xindex> to vector<3xi32>
  vector.print %signed : vector<3xi32>
  return %transposed, %gathered, %block : vector<2x3xindex>, vector<3xindex>, vector<2x2xindex>
}
