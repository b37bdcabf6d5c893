// mlirplay 1
// entry: same
// arg: [1, 2]
// targets: all
// expect result: [1, 2]

// The result is the caller's own buffer.
func.func @same(%m: memref<2xi32>) -> memref<2xi32> {
  return %m : memref<2xi32>
}
