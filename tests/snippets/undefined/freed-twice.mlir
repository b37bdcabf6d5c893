// mlirplay 1
// targets: all
// expect status: crashed
// expect line: "memref.dealloc %same"
// expect mentions: freed

func.func @twice() {
  %m = memref.alloc() : memref<2xi32>
  %same = memref.cast %m : memref<2xi32> to memref<?xi32>
  memref.dealloc %m : memref<2xi32>
  memref.dealloc %same : memref<?xi32>
  return
}
