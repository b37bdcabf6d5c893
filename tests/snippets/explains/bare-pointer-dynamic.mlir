// mlirplay 1
// targets: all
// bare_pointers: true
// expect status: compile_error
// expect line: 1
// expect mentions: memref<?xi8>

func.func @same(%m: memref<?xi8>) {
  return
}
