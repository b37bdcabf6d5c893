// mlirplay 1
// targets: all
// arg: iota
// arg: [0, 9, 2, 6]
// arg: [true, false, true, true]
// expect status: crashed
// expect line: 4
// expect mentions: bounds

func.func @gather(%m: memref<6xf32>, %at: vector<4xi32>, %mask: vector<4xi1>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0.0> : vector<4xf32>
  %v = vector.gather %m[%c0][%at], %mask, %zeros : memref<6xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return %v : vector<4xf32>
}
