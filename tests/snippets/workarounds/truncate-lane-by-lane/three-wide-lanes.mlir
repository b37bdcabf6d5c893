// mlirplay 1
// targets: all aarch64
// vlen: 256
// arg: 6
// expect result: [[6, 6, 6], [6, 6, 6], [6, 6, -1], [6, 6, 6], [7, 7, 7]]

func.func @narrow(%x: i128) -> vector<5x3xi8> {
  %max = arith.constant 170141183460469231731687303715884105727 : i128
  %seven = arith.constant 7 : i128
  %v = vector.from_elements %x, %x, %x, %x, %x, %x, %x, %x, %max, %x, %x, %x, %seven, %seven, %seven : vector<5x3xi128>
  %r = arith.trunci %v : vector<5x3xi128> to vector<5x3xi8>
  return %r : vector<5x3xi8>
}
