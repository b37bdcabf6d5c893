// mlirplay 1
// arg: [1, 2, 3]
// targets: all aarch64
// bare_pointers: true
// expect status: compile_error
// expect mentions: bare

func.func @length(%m: memref<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %length = memref.dim %m, %c0 : memref<?xf32>
  return %length : index
}
