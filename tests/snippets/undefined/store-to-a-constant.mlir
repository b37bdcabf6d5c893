// mlirplay 1
// targets: all
// arg: 1
// expect status: crashed
// expect line: "memref.store"
// expect mentions: constant

memref.global "private" constant @table : memref<i32> = dense<4>
func.func @set(%x: i32) {
  %m = memref.get_global @table : memref<i32>
  memref.store %x, %m[] : memref<i32>
  return
}
