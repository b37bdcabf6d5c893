// mlirplay 1
// arg: [4, 5, 6]
// arg: [0]
// targets: all
// expect argument 0: [4, 5, 6]
// expect argument 1: [6]

// A function without results reports what it wrote.
func.func @move_last(%from: memref<?xi32>, %to: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %from, %c0 : memref<?xi32>
  %i = arith.subi %n, %c1 : index
  %v = memref.load %from[%i] : memref<?xi32>
  memref.store %v, %to[%c0] : memref<?xi32>
  return
}
