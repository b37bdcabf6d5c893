// mlirplay 1
// caller: @exercise.c
// targets: all aarch64
// expect output:
// | 11 14
// | 31 0
// | and
// | 12 32
// | 14 0

!matrix = memref<?x?xi32, strided<[?, ?], offset: ?>>

func.func @at(%m: !matrix, %i: index, %j: index) -> i32
    attributes {llvm.emit_c_interface} {
  %x = memref.load %m[%i, %j] : !matrix
  return %x : i32
}
