// mlirplay 1
// arg: [[0, 0.5], [1, 2]]
// targets: all
// expect result: [[0, 0.47942554], [0.84147098, 0.90929743]]
// expect result: [[1, 0.87758256], [0.54030231, -0.41614684]]

func.func @both(%x: vector<2x2xf32>) -> (vector<2x2xf32>, vector<2x2xf32>) {
  %sin, %cos = math.sincos %x : vector<2x2xf32>
  return %sin, %cos : vector<2x2xf32>, vector<2x2xf32>
}
