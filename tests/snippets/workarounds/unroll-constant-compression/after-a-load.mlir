// mlirplay 1
// targets: all aarch64
// arg: [1, 2, 3, 4]
// arg: 9
// arg: 3
// expect result: [4, 9, 1, 9]
// expect result: [7, 2, 3, 9]

func.func @swap(%first: memref<4xf64>, %x: f64, %at: index) -> (vector<4xf64>, memref<4xf64>) {
  %c0 = arith.constant 0 : index
  %m = memref.alloca() : memref<4xf64>
  memref.copy %first, %m : memref<4xf64> to memref<4xf64>
  %last = memref.atomic_rmw assign %x, %m[%at] : (f64, memref<4xf64>) -> f64
  %seven = arith.constant 7.0 : f64
  %v = vector.from_elements %last, %x, %seven, %x : vector<4xf64>
  %mask = arith.constant dense<[false, false, true, false]> : vector<4xi1>
  %old = vector.expandload %m[%c0], %mask, %v : memref<4xf64>, vector<4xi1>, vector<4xf64> into vector<4xf64>
  vector.compressstore %m[%c0], %mask, %v : memref<4xf64>, vector<4xi1>, vector<4xf64>
  %after = bufferization.clone %m : memref<4xf64> to memref<4xf64>
  return %old, %after : vector<4xf64>, memref<4xf64>
}
