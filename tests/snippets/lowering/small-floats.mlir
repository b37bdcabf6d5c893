// mlirplay 1
// targets: all
// arg: [0.3, -17, 500, 0.001, -0.0, nan]
// expect result: [0.3125, -16, nan, 0.001953125, -0, nan]
// expect result: [0.3125, -16, 512, 0.0009765625, -0, nan]
// expect result: [0.3125, -16, nan, 0.0009765625, 0, nan]

func.func @round(%x: vector<6xf32>) -> (vector<6xf32>, vector<6xf32>, vector<6xf32>) {
  %a = arith.truncf %x : vector<6xf32> to vector<6xf8E4M3FN>
  %b = arith.truncf %x : vector<6xf32> to vector<6xf8E5M2>
  %c = arith.truncf %x : vector<6xf32> to vector<6xf8E4M3FNUZ>
  %wide_a = arith.extf %a : vector<6xf8E4M3FN> to vector<6xf32>
  %wide_b = arith.extf %b : vector<6xf8E5M2> to vector<6xf32>
  %wide_c = arith.extf %c : vector<6xf8E4M3FNUZ> to vector<6xf32>
  return %wide_a, %wide_b, %wide_c : vector<6xf32>, vector<6xf32>, vector<6xf32>
}
