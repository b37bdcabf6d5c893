// mlirplay 1
// targets: all
// arg: [2049, 2051, 65520, 3e-8, 259]
// arg: 2049.0000001
// tolerance: 0
// expect result: [2048, 2052, inf, 6e-8, 259]
// expect result: 2050
// expect result: 260

// Ties go to even, and one rounding is made from an f64, not two.
func.func @narrow(%singles: vector<5xf32>, %double: f64) -> (vector<5xf16>, f16, bf16) {
  %halves = arith.truncf %singles : vector<5xf32> to vector<5xf16>
  %half = arith.truncf %double : f64 to f16
  %single = vector.extract %singles[4] : f32 from vector<5xf32>
  %brain = arith.truncf %single : f32 to bf16
  return %halves, %half, %brain : vector<5xf16>, f16, bf16
}
