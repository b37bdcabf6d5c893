// mlirplay 1
// targets: all
// pipeline: --buffer-results-to-out-params=modify-public-functions --convert-to-llvm --reconcile-unrealized-casts
// arg: [1, 2]
// arg: 0
// expect argument 1: [1, 2]

func.func @same(%m: memref<2xi32>) -> memref<2xi32> {
  return %m : memref<2xi32>
}
