// mlirplay 1
// title: Small floats
// description: What survives of a number in f16 and in bf16.
// arg: [3.1415927, 0.1, 257, 70000, 1e-8]
// targets: all
// expect result:
// | [[3.140625, 0.099975586, 257, inf, 0],
// |  [3.140625, 0.100097656, 256, 70144, 1.0011718e-08]]

// Each number is rounded to 16 bits and widened again. Row 0 went through f16, which keeps
// more digits. Row 1 went through bf16, which keeps the range of f32.
func.func @round_trips(%x: vector<5xf32>) -> vector<2x5xf32> {
  %half = arith.truncf %x : vector<5xf32> to vector<5xf16>
  %from_half = arith.extf %half : vector<5xf16> to vector<5xf32>
  %brain = arith.truncf %x : vector<5xf32> to vector<5xbf16>
  %from_brain = arith.extf %brain : vector<5xbf16> to vector<5xf32>

  %rows = vector.broadcast %from_half : vector<5xf32> to vector<2x5xf32>
  %both = vector.insert %from_brain, %rows[1] : vector<5xf32> into vector<2x5xf32>
  return %both : vector<2x5xf32>
}
