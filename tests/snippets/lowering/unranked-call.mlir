// mlirplay 1
// targets: all
// arg: [[1, 2], [3, 4]]
// expect result: [[1, 2], [3, 4]]

func.func private @forget(%m: memref<2x2xi32>) -> memref<*xi32> {
  %any = memref.cast %m : memref<2x2xi32> to memref<*xi32>
  return %any : memref<*xi32>
}
func.func @main(%m: memref<2x2xi32>) -> memref<*xi32> {
  %any = call @forget(%m) : (memref<2x2xi32>) -> memref<*xi32>
  return %any : memref<*xi32>
}
