// mlirplay 1
// targets: all
// expect status: crashed
// expect line: 7
// expect mentions: uninitialised

func.func @second(%v: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : memref<2xi32>
  memref.store %v, %m[%c0] : memref<2xi32>
  %first = memref.load %m[%c0] : memref<2xi32>
  %second = memref.load %m[%c1] : memref<2xi32>
  return %first, %second : i32, i32
}
