// mlirplay 1
// arg: [[1, 2, 3], [4, 5, 6]]
// targets: all aarch64
// views: convention
// expect result: 2
// expect result: 6

// Returns the rank, and the number of elements.
func.func @count(%m: memref<*xf32>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rank = memref.rank %m : memref<*xf32>
  %count = scf.for %d = %c0 to %rank step %c1
      iter_args(%so_far = %c1) -> index {
    %size = memref.dim %m, %d : memref<*xf32>
    %product = arith.muli %so_far, %size : index
    scf.yield %product : index
  }
  return %rank, %count : index, index
}
