// mlirplay 1
// targets: all
// pipeline: --lower-affine --convert-scf-to-cf --convert-arith-to-llvm --finalize-memref-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts
// expect status: crashed
// expect line: 3

func.func @fill(%m: memref<4xi32>, %v: i32) {
  affine.for %i = 0 to 5 {
    affine.store %v, %m[%i] : memref<4xi32>
  }
  return
}
