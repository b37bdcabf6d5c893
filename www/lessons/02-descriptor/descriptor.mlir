// mlirplay 1
// arg: [[1, 2, 3], [4, 5, 6]]
// targets: all aarch64
// views: convention
// expect result: 6

// The sizes are not in the type, so they have to
// come from the descriptor.
func.func @last(%m: memref<?x?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xf32>
  %columns = memref.dim %m, %c1 : memref<?x?xf32>
  %i = arith.subi %rows, %c1 : index
  %j = arith.subi %columns, %c1 : index
  %x = memref.load %m[%i, %j] : memref<?x?xf32>
  return %x : f32
}
