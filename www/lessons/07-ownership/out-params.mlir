// mlirplay 1
// targets: all aarch64
// pipeline: --buffer-results-to-out-params="hoist-static-allocs modify-public-functions"
// finish: true
// views: convention
// expect argument 0: [7, 7, 7]

// After the pass, this is @sevens(%arg0: memref<3xi32>).
func.func @sevens() -> memref<3xi32> {
  %seven = arith.constant 7 : i32
  %m = memref.alloc() : memref<3xi32>
  linalg.fill ins(%seven : i32) outs(%m : memref<3xi32>)
  return %m : memref<3xi32>
}
