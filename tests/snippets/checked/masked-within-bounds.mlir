// mlirplay 1
// targets: all
// arg: iota
// arg: [true, true, false, false]
// expect result: [4, 5, 0, 0]
// expect diagnostics: none

func.func @tail(%m: memref<6xf32>, %mask: vector<4xi1>) -> vector<4xf32> {
  %c4 = arith.constant 4 : index
  %zeros = arith.constant dense<0.0> : vector<4xf32>
  %v = vector.maskedload %m[%c4], %mask, %zeros : memref<6xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return %v : vector<4xf32>
}
