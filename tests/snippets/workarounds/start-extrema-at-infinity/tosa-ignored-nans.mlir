// mlirplay 1
// targets: all
// arg: [[nan, -inf, nan], [nan, nan, nan], [1, nan, 2]]
// arg: [[[[nan]], [[nan]], [[-inf]], [[3]]]]
// expect result: [1, 0, 2]
// expect result: [[[[nan]], [[nan]], [[-inf]], [[3]]]]

func.func @ignore(%rows: tensor<3x3xf32>, %image: tensor<1x4x1x1xf32>) -> (tensor<3xi32>, tensor<1x4x1x1xf32>) {
  %where = tosa.argmax %rows {axis = 1 : i32, nan_mode = IGNORE} : (tensor<3x3xf32>) -> tensor<3xi32>
  %pooled = tosa.max_pool2d %image
      {kernel = array<i64: 2, 1>, stride = array<i64: 1, 1>, pad = array<i64: 1, 0, 0, 0>, nan_mode = IGNORE}
      : (tensor<1x4x1x1xf32>) -> tensor<1x4x1x1xf32>
  return %where, %pooled : tensor<3xi32>, tensor<1x4x1x1xf32>
}
