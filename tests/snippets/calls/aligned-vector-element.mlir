// mlirplay 1
// entry: double_first
// arg: [[1,2,3,4,5,6,7,8]]
// targets: all
// expect argument 0: [[2, 4, 6, 8, 10, 12, 14, 16]]

// Vector elements are loaded with vector alignment, and padded to a power of two.
func.func @double_first(%m: memref<1xvector<8xf32>>) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : memref<1xvector<8xf32>>
  %r = arith.addf %v, %v : vector<8xf32>
  memref.store %r, %m[%c0] : memref<1xvector<8xf32>>
  return
}
