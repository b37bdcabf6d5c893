// mlirplay 1
// targets: all
// arg: [1, 2, 3]
// expect result: [1, 2, 3, 0]
// expect diagnostics: none

// The buffer's last element is copied but never used.
func.func @tail(%v: vector<3xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0.0> : vector<4xf32>
  %mask = vector.constant_mask [3] : vector<4xi1>
  %m = memref.alloc() : memref<4xf32>
  %copy = memref.alloca() : memref<4xf32>
  vector.store %v, %m[%c0] : memref<4xf32>, vector<3xf32>
  linalg.copy ins(%m : memref<4xf32>) outs(%copy : memref<4xf32>)
  %r = vector.maskedload %copy[%c0], %mask, %zeros : memref<4xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  memref.dealloc %m : memref<4xf32>
  return %r : vector<4xf32>
}
