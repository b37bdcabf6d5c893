// mlirplay 1
// targets: all
// arg: iota
// arg: 1
// expect status: crashed
// expect line: 2
// expect mentions: 4 bytes

func.func @lanes(%m: memref<8xi32>, %i: index) -> vector<4xi32> {
  %r = vector.load %m[%i] {alignment = 16} : memref<8xi32>, vector<4xi32>
  return %r : vector<4xi32>
}
