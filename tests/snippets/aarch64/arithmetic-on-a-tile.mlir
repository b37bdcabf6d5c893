// mlirplay 1
// targets: aarch64
// expect status: compile_error
// expect line: arith.addf
// expect mentions: only these on tiles

func.func @double(%m: memref<4x4xf32>) {
  %c0 = arith.constant 0 : index
  %tile = arm_sme.tile_load %m[%c0, %c0] : memref<4x4xf32>, vector<[4]x[4]xf32>
  %doubled = arith.addf %tile, %tile : vector<[4]x[4]xf32>
  arm_sme.tile_store %doubled, %m[%c0, %c0] : memref<4x4xf32>, vector<[4]x[4]xf32>
  return
}
