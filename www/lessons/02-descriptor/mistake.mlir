// mlirplay 1
// caller: @mistake.c
// targets: all aarch64
// expect output:
// | In elements:
// | 0 1 2
// | 3 4 5
// | In bytes:
// | 0 4 8
// | 12 16 20
// expect diagnostics: none

!matrix = memref<?x?xi32, strided<[?, ?], offset: ?>>

func.func @at(%m: !matrix, %i: index, %j: index) -> i32
    attributes {llvm.emit_c_interface} {
  %x = memref.load %m[%i, %j] : !matrix
  return %x : i32
}
