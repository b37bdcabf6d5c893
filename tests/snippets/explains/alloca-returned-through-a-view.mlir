// mlirplay 1
// targets: x86_64
// entry: fine
// expect line: 9
// expect mentions: memref.alloca on line 2

func.func @dangling(%c: i1, %other: memref<?xi32>) -> memref<?xi32> {
  %m = memref.alloca() : memref<2xi32>
  %view = memref.cast %m : memref<2xi32> to memref<?xi32>
  %either = scf.if %c -> memref<?xi32> {
    scf.yield %view : memref<?xi32>
  } else {
    scf.yield %other : memref<?xi32>
  }
  return %either : memref<?xi32>
}
func.func @fine() {
  return
}
