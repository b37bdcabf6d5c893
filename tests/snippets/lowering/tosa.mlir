// mlirplay 1
// targets: all
// arg: [[[1, -2], [3, 4]]]
// expect result: [[11], [28]]

func.func @layer(%x: tensor<1x2x2xf32>) -> tensor<2x1xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %bias = "tosa.const"() {values = dense<[[[1.0, 2.0]]]> : tensor<1x1x2xf32>} : () -> tensor<1x1x2xf32>
  %square = tosa.matmul %x, %x, %zero, %zero : (tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2xf32>
  %biased = tosa.add %square, %bias : (tensor<1x2x2xf32>, tensor<1x1x2xf32>) -> tensor<1x2x2xf32>
  %size = tosa.abs %biased : (tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  %clamped = tosa.clamp %size {min_val = 0.0 : f32, max_val = 7.0 : f32} : (tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  %mixed = tosa.maximum %clamped, %biased : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  %sums = tosa.reduce_sum %mixed {axis = 2 : i32} : (tensor<1x2x2xf32>) -> tensor<1x2x1xf32>
  %shape = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.reshape %sums, %shape : (tensor<1x2x1xf32>, !tosa.shape<2>) -> tensor<2x1xf32>
  return %r : tensor<2x1xf32>
}
