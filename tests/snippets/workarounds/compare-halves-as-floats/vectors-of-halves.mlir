// mlirplay 1
// targets: all
// arg: [1, 2, 3, 4, 5, 6, 7, 8]
// arg: [8, 7, 6, 5, 4, 3, 2, 1]
// expect result: [true, true, true, true, false, false, false, false]

func.func @less(%x: vector<8xf16>, %y: vector<8xf16>) -> vector<8xi1> {
  %less = arith.cmpf olt, %x, %y : vector<8xf16>
  return %less : vector<8xi1>
}
