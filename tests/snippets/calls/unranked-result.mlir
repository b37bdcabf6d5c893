// mlirplay 1
// arg: 3
// targets: all
// expect result: [[7, 7], [7, 7], [7, 7]]

// An unranked result brings a second heap block: the inner descriptor.
func.func @sevens(%n: index) -> memref<*xi32> {
  %m = memref.alloc(%n) : memref<?x2xi32>
  %v = arith.constant 7 : i32
  linalg.fill ins(%v : i32) outs(%m : memref<?x2xi32>)
  %u = memref.cast %m : memref<?x2xi32> to memref<*xi32>
  return %u : memref<*xi32>
}
