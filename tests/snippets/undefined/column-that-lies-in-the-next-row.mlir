// mlirplay 1
// targets: all
// arg: iota
// arg: 3
// expect status: crashed
// expect line: "memref.load"
// expect mentions: index 3 in a dimension of size 3

func.func @at(%m: memref<2x3xi8>, %j: index) -> i8 {
  %c0 = arith.constant 0 : index
  %r = memref.load %m[%c0, %j] : memref<2x3xi8>
  return %r : i8
}
