// mlirplay 1
// entry: strided
// arg: view([10,20,30,40,50], offset=1, sizes=[2,2], strides=[1,2])
// targets: all
// expect result: 40

// Only a `?` in the layout makes the code read that descriptor field.
func.func @strided(%m: memref<2x2xi32, strided<[?, ?], offset: ?>>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = memref.load %m[%c0, %c1] : memref<2x2xi32, strided<[?, ?], offset: ?>>
  return %v : i32
}
