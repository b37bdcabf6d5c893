// mlirplay 1
// targets: aarch64
// opt_level: 0
// arg: iota
// expect result: 6

func.func @cell(%m: memref<4x4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %tile = arm_sme.tile_load %m[%c0, %c0] : memref<4x4xf32>, vector<[4]x[4]xf32>
  %r = vector.extract %tile[1, 2] : f32 from vector<[4]x[4]xf32>
  return %r : f32
}
