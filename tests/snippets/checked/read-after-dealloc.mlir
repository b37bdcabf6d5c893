// mlirplay 1
// targets: all
// arg: 5
// expect status: crashed
// expect line: "memref.load"
// expect mentions: use after free

func.func @stale(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<3xi32>
  memref.store %x, %m[%c0] : memref<3xi32>
  memref.dealloc %m : memref<3xi32>
  %r = memref.load %m[%c0] : memref<3xi32>
  return %r : i32
}
