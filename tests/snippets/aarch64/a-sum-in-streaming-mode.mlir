// mlirplay 1
// targets: all aarch64
// arg: iota
// expect result: 38
// expect status on x86_64 riscv64 wasm32: unsupported
// expect mentions on x86_64 riscv64 wasm32: run this on AArch64

func.func @third_row(%m: memref<4x4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %tile = vector.transfer_read %m[%c0, %c0], %zero : memref<4x4xf32>, vector<[4]x[4]xf32>
  %row = vector.extract %tile[2] : vector<[4]xf32> from vector<[4]x[4]xf32>
  %r = vector.reduction <add>, %row : vector<[4]xf32> into f32
  return %r : f32
}
