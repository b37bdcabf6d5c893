// mlirplay 1
// targets: all
// expect result: 30

// A copy that is not contiguous calls a runtime function the source never mentions.
memref.global "private" constant @data : memref<4xi32> = dense<[10, 20, 30, 40]>
func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %g = memref.get_global @data : memref<4xi32>
  %evens = memref.subview %g[0] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2]>>
  %out = memref.alloca() : memref<2xi32>
  memref.copy %evens, %out : memref<2xi32, strided<[2]>> to memref<2xi32>
  %v = memref.load %out[%c1] : memref<2xi32>
  return %v : i32
}
