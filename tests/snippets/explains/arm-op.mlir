// mlirplay 1
// targets: all aarch64
// expect status: unsupported
// expect line: 2
// expect mentions: run this on AArch64
// expect status on aarch64: ok

func.func @widen(%v: vector<8xi8>) -> vector<8xi16> {
  %r = arm_neon.intr.smull %v, %v : vector<8xi8> to vector<8xi16>
  return %r : vector<8xi16>
}
