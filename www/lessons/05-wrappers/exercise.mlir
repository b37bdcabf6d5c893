// mlirplay 1
// caller: @exercise.c
// targets: all aarch64
// expect output:
// | packed call 1 gave 30
// | packed call 2 gave 50

func.func @pick(%m: memref<?xi64>, %i: index) -> i64
    attributes {llvm.emit_c_interface} {
  %x = memref.load %m[%i] : memref<?xi64>
  return %x : i64
}
