// mlirplay 1
// targets: all
// expect status: crashed
// expect line: 4
// expect mentions: uninitialised

func.func @transposed() -> memref<2x3xf32> {
  %m = memref.alloc() : memref<3x2xf32>
  %r = memref.alloc() : memref<2x3xf32>
  linalg.transpose ins(%m : memref<3x2xf32>) outs(%r : memref<2x3xf32>) permutation = [1, 0]
  return %r : memref<2x3xf32>
}
