// mlirplay 1
// targets: all
// arg: iota
// arg: 3
// expect status: crashed
// expect line: 2
// expect mentions: bounds

func.func @pair(%m: memref<4xi32>, %i: index) -> memref<2xi32, strided<[1], offset: ?>> {
  %view = memref.subview %m[%i] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
  return %view : memref<2xi32, strided<[1], offset: ?>>
}
