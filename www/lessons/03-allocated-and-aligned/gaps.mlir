// mlirplay 1
// caller: @gaps.c
// targets: all aarch64
// checked: false
// expect prints: 8 of 8 are aligned to 64 bytes

// Bufferization allocates the result.
func.func @filled(%x: f32) -> tensor<6xf32>
    attributes {llvm.emit_c_interface} {
  %t = tensor.splat %x : tensor<6xf32>
  return %t : tensor<6xf32>
}
