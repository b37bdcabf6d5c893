// mlirplay 1
// targets: all
// arg: [1, 2, 3]
// expect status: crashed
// expect line: "linalg.copy"
// expect mentions: use after free

func.func @stale(%from: memref<3xf32>) {
  %m = memref.alloc() : memref<3xf32>
  memref.dealloc %m : memref<3xf32>
  linalg.copy ins(%from : memref<3xf32>) outs(%m : memref<3xf32>)
  return
}
