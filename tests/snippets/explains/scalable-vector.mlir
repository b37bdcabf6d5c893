// mlirplay 1
// targets: all
// expect result on riscv64: 2
// expect status on x86_64 wasm32: unsupported
// expect line on x86_64 wasm32: 2

func.func @scale() -> index {
  %n = vector.vscale
  return %n : index
}
