// mlirplay 1
// caller: @mistake.c
// targets: all aarch64
// checked: false
// expect output:
// | careful: 17
// | trusting: 13
// | half_trusting: 15

!any_view = memref<2x2xi32, strided<[?, ?], offset: ?>>
!plain = memref<2x2xi32>
!dynamic = memref<?x?xi32>

func.func @careful(%m: !any_view) -> i32
    attributes {llvm.emit_c_interface} {
  %x = affine.load %m[1, 1] : !any_view
  return %x : i32
}

// Compiles to aligned[3].
func.func @trusting(%m: !plain) -> i32
    attributes {llvm.emit_c_interface} {
  %x = affine.load %m[1, 1] : !plain
  return %x : i32
}

// Compiles to aligned[strides[0] + 1].
func.func @half_trusting(%m: !dynamic) -> i32
    attributes {llvm.emit_c_interface} {
  %x = affine.load %m[1, 1] : !dynamic
  return %x : i32
}
