// mlirplay 1
// targets: all
// expect status: compile_error
// expect line: 3
// expect mentions: memref.dma_wait

func.func @wait(%tag: memref<1xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  memref.dma_wait %tag[%c0], %n : memref<1xi32>
  return
}
