// mlirplay 1
// targets: all
// expect status: unsupported
// expect line: 2
// expect mentions: ARM

func.func @widen(%v: vector<8xi8>) -> vector<8xi16> {
  %r = arm_neon.intr.smull %v, %v : vector<8xi8> to vector<8xi16>
  return %r : vector<8xi16>
}
