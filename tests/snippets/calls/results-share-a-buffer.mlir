// mlirplay 1
// entry: both
// arg: 9
// targets: all
// expect result: [9, 9]
// expect result: [9, 9]

// Two results, one allocation.
func.func @both(%v: i32) -> (memref<2xi32>, memref<2xi32>) {
  %m = memref.alloc() : memref<2xi32>
  linalg.fill ins(%v : i32) outs(%m : memref<2xi32>)
  return %m, %m : memref<2xi32>, memref<2xi32>
}
