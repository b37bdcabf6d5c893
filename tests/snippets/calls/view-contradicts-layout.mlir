// mlirplay 1
// entry: plain
// arg: view([10,20,30,40,50], offset=1, sizes=[2,2], strides=[1,2])
// targets: all
// expect status: invalid_arguments
// expect mentions: layout

// Only a `?` in the layout makes the code read that descriptor field.
func.func @plain(%m: memref<2x2xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = memref.load %m[%c0, %c1] : memref<2x2xi32>
  return %v : i32
}
