// mlirplay 1
// targets: all
// arg: [1, 2]
// expect result: [1, 2, 9]
// expect argument 0: [1, 2]

func.func @append(%x: memref<2xi32>) -> memref<3xi32> {
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9 : i32
  %copy = bufferization.clone %x : memref<2xi32> to memref<2xi32>
  %longer = memref.realloc %copy : memref<2xi32> to memref<3xi32>
  memref.store %nine, %longer[%c2] : memref<3xi32>
  return %longer : memref<3xi32>
}
