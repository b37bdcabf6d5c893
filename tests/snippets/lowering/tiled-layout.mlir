// mlirplay 1
// targets: all
// expect result: 28

#tiled = affine_map<(i) -> (i floordiv 4, i mod 4)>
func.func @sum() -> index {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<8xindex, #tiled>
  affine.for %i = 0 to 8 {
    affine.store %i, %m[%i] : memref<8xindex, #tiled>
  }
  %sum = affine.for %i = 0 to 8 iter_args(%so_far = %c0) -> index {
    %value = affine.load %m[%i] : memref<8xindex, #tiled>
    %next = arith.addi %so_far, %value : index
    affine.yield %next : index
  }
  return %sum : index
}
