// mlirplay 1
// targets: all
// arg: iota
// arg: 1
// pipeline: --affine-loop-tile=tile-size=2
// finish: true
// expect status: miscompiled
// expect pass: affine-loop-tile

// Rounding could decide the branch, which is no excuse for the loops.
func.func @sweep(%m: memref<5x5xi32>, %x: f32) {
  %power = math.exp %x : f32
  %e = arith.constant 2.7182817 : f32
  %is_more = arith.cmpf oge, %power, %e : f32
  scf.if %is_more {
    vector.print str "at least e"
  }
  affine.for %i = 1 to 5 {
    affine.for %j = 0 to 4 {
      %above = affine.load %m[%i - 1, %j + 1] : memref<5x5xi32>
      %twice = arith.addi %above, %above : i32
      affine.store %twice, %m[%i, %j] : memref<5x5xi32>
    }
  }
  return
}
