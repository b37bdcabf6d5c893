// mlirplay 1
// targets: all aarch64
// arg: [100, 200, 300, 400]
// arg: iota
// arg: -2
// expect result: [88, 156, 224, 292]
// expect status on x86_64 riscv64 wasm32: unsupported
// expect mentions on x86_64 riscv64 wasm32: run this on AArch64

func.func @dots(%sums: vector<4xi32>, %x: vector<4x4xi8>, %y: vector<4x4xi8>) -> vector<4xi32> {
  %r = arm_neon.2d.sdot %sums, %x, %y : vector<4x4xi8>, vector<4x4xi8> to vector<4xi32>
  return %r : vector<4xi32>
}
