// mlirplay 1
// targets: all
// expect status: crashed
// expect line: 9
// expect mentions: uninitialised

func.func @second(%v: f64) -> f64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloc() : memref<4xf64>
  %copy = memref.alloc() : memref<2xf64>
  memref.store %v, %m[%c0] : memref<4xf64>
  %evens = memref.subview %m[0] [2] [2] : memref<4xf64> to memref<2xf64, strided<[2]>>
  memref.copy %evens, %copy : memref<2xf64, strided<[2]>> to memref<2xf64>
  %second = memref.load %copy[%c1] : memref<2xf64>
  return %second : f64
}
