// mlirplay 1
// arg: 7
// targets: all aarch64
// checked: false
// expect status: any
// expect mentions: memref.alloca

func.func @filled(%x: i32) -> memref<4xi32> {
  %m = memref.alloca() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<4xi32>)
  return %m : memref<4xi32>
}
