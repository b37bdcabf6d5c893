// mlirplay 1
// targets: aarch64
// arg: 4x2xi32=iota
// expect result: [1, 1, 1, 1]

// The tile makes this a program for SME. Every lane gets the element at [0, 1].
func.func @column(%m: memref<?x?xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %padding = arith.constant -1 : i32
  %column = vector.transfer_read %m[%c0, %c1], %padding
      {in_bounds = [true, false], permutation_map = affine_map<(i, j) -> (0, j)>} : memref<?x?xi32>, vector<[4]x1xi32>
  %flat = vector.shape_cast %column : vector<[4]x1xi32> to vector<[4]xi32>
  %zeros = arm_sme.zero : vector<[4]x[4]xi32>
  %tile = arm_sme.insert_tile_slice %flat, %zeros[%c0] : vector<[4]xi32> into vector<[4]x[4]xi32>
  %row = arm_sme.extract_tile_slice %tile[%c0] : vector<[4]xi32> from vector<[4]x[4]xi32>
  %r = vector.scalable.extract %row[0] : vector<4xi32> from vector<[4]xi32>
  return %r : vector<4xi32>
}
