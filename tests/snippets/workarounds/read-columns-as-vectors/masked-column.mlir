// mlirplay 1
// targets: aarch64
// arg: 4x2xi32=iota
// arg: 2
// expect result: [1, 3, -1, -1]

// The tile makes this a program for SME. The last two lanes are masked off, and get the padding.
func.func @column(%m: memref<?x?xi32>, %rows: index) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %padding = arith.constant -1 : i32
  %mask = vector.create_mask %rows, %c1 : vector<[4]x1xi1>
  %column = vector.transfer_read %m[%c0, %c1], %padding, %mask : memref<?x?xi32>, vector<[4]x1xi32>
  %flat = vector.shape_cast %column : vector<[4]x1xi32> to vector<[4]xi32>
  %zeros = arm_sme.zero : vector<[4]x[4]xi32>
  %tile = arm_sme.insert_tile_slice %flat, %zeros[%c0] : vector<[4]xi32> into vector<[4]x[4]xi32>
  %row = arm_sme.extract_tile_slice %tile[%c0] : vector<[4]xi32> from vector<[4]x[4]xi32>
  %r = vector.scalable.extract %row[0] : vector<4xi32> from vector<[4]xi32>
  return %r : vector<4xi32>
}
