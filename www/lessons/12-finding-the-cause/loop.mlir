// mlirplay 1
// arg: [1, 2, 3, 4]
// views: values
// expect argument 0: [1, 1, 1, 1]

func.func @shift(%m: memref<4xi32>) {
  affine.for %i = 1 to 4 {
    %left = affine.load %m[%i - 1] : memref<4xi32>
    affine.store %left, %m[%i] : memref<4xi32>
  }
  return
}
