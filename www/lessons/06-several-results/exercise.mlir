// mlirplay 1
// caller: @exercise.c
// targets: all aarch64
// expect output:
// | @powers was called
// | 2: 4 8
// | 5: 25 125

!two = memref<2xi32>

func.func @powers(%x: !two) -> (!two, !two)
    attributes {llvm.emit_c_interface} {
  vector.print str "@powers was called\n"
  %square = memref.alloc() : !two
  %cube = memref.alloc() : !two
  linalg.mul ins(%x, %x : !two, !two) outs(%square : !two)
  linalg.mul ins(%x, %square : !two, !two) outs(%cube : !two)
  return %square, %cube : !two, !two
}
