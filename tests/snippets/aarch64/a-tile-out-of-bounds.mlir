// mlirplay 1
// targets: aarch64
// arg: iota
// arg: 2
// expect status: crashed
// expect line: arm_sme.tile_load

func.func @cell(%m: memref<4x4xf32>, %row: index) -> f32 {
  %c0 = arith.constant 0 : index
  %tile = arm_sme.tile_load %m[%row, %c0] : memref<4x4xf32>, vector<[4]x[4]xf32>
  %r = vector.extract %tile[%c0, %c0] : f32 from vector<[4]x[4]xf32>
  return %r : f32
}
