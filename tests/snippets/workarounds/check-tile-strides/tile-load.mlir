// mlirplay 1
// targets: aarch64
// arg: iota
// expect status: unsupported
// expect mentions: last stride
// expect line: arm_sme.tile_load

func.func @cell(%m: memref<4x4xi32, strided<[8, 2]>>) -> i32 {
  %c0 = arith.constant 0 : index
  %tile = arm_sme.tile_load %m[%c0, %c0] : memref<4x4xi32, strided<[8, 2]>>, vector<[4]x[4]xi32>
  %r = vector.extract %tile[0, 1] : i32 from vector<[4]x[4]xi32>
  return %r : i32
}
