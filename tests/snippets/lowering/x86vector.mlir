// mlirplay 1
// targets: x86_64 riscv64
// arg: 2
// expect result on x86_64: [16, 16, 16, 16, 16, 16, 16, 16]
// expect status on riscv64: unsupported

func.func @dot(%v: vector<8xf32>) -> vector<8xf32> {
  %r = x86vector.avx.intr.dot %v, %v : vector<8xf32>
  return %r : vector<8xf32>
}
