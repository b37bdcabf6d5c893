// mlirplay 1
// targets: aarch64
// opt_level: 0
// vlen: 256
// arg: 7
// arg: 9
// expect result: 7
// expect result: 9

!tile = vector<[4]x[4]xi32>

// It finds the caller's tile in ZA, and saves it through the runtime.
func.func private @inner(%x: i32) -> i32 {
  %tile = vector.broadcast %x : i32 to !tile
  %r = vector.extract %tile[1, 2] : i32 from !tile
  return %r : i32
}

func.func @outer(%x: i32, %y: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %row = vector.broadcast %x : i32 to vector<[4]xi32>
  %zeros = arm_sme.zero : !tile
  %tile = arm_sme.insert_tile_slice %row, %zeros[%c7] : vector<[4]xi32> into !tile
  %other = call @inner(%y) : (i32) -> i32
  %kept = vector.extract %tile[%c7, %c0] : i32 from !tile
  return %kept, %other : i32, i32
}
