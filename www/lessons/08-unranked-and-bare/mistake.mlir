// mlirplay 1
// caller: @mistake.c
// targets: all aarch64
// checked: false
// expect output: rank 0

func.func @rank_of(%m: memref<*xi32>) -> index
    attributes {llvm.emit_c_interface} {
  %rank = memref.rank %m : memref<*xi32>
  return %rank : index
}
