// mlirplay 1
// title: A network in TOSA
// description: Two layers with a ReLU between them compute exclusive or.
// arg: [[[0, 0], [0, 1], [1, 0], [1, 1]]]
// targets: all
// expect result: [[[0], [1], [1], [0]]]

// A model as a framework would export it: TOSA ops, with the weights as constants.
// Each row of the input is a pair of bits, and the output is their exclusive or.
!pairs = tensor<1x4x2xf32>
!bits = tensor<1x4x1xf32>
!zero_point = tensor<1xf32>

func.func @xor(%pairs: !pairs) -> !bits {
  %w1 = "tosa.const"() {values = dense<1.0> : tensor<1x2x2xf32>} : () -> tensor<1x2x2xf32>
  %b1 = "tosa.const"() {values = dense<[[[0.0, -1.0]]]> : tensor<1x1x2xf32>}
      : () -> tensor<1x1x2xf32>
  %w2 = "tosa.const"() {values = dense<[[[1.0], [-2.0]]]> : tensor<1x2x1xf32>}
      : () -> tensor<1x2x1xf32>
  %zp = "tosa.const"() {values = dense<0.0> : !zero_point} : () -> !zero_point

  %sums = tosa.matmul %pairs, %w1, %zp, %zp
      : (!pairs, tensor<1x2x2xf32>, !zero_point, !zero_point) -> !pairs
  %biased = tosa.add %sums, %b1 : (!pairs, tensor<1x1x2xf32>) -> !pairs
  %hidden = tosa.clamp %biased {min_val = 0.0 : f32, max_val = 3.4e38 : f32}
      : (!pairs) -> !pairs
  %output = tosa.matmul %hidden, %w2, %zp, %zp
      : (!pairs, tensor<1x2x1xf32>, !zero_point, !zero_point) -> !bits
  return %output : !bits
}
