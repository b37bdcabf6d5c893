// mlirplay 1
// targets: all
// arg: [[inf, inf], [1, inf]]
// arg: [-inf, -65504]
// arg: [[[[-inf], [-inf]]]]
// expect result: [[inf], [1]]
// expect result: 1
// expect result: [[[[-inf], [-inf]]]]
// expect result: [-65504]

func.func @extrema(%x: tensor<2x2xf32>, %y: tensor<2xf16>, %image: tensor<1x1x2x1xf32>)
    -> (tensor<2x1xf32>, tensor<i32>, tensor<1x1x2x1xf32>, tensor<1xf16>) {
  %least = tosa.reduce_min %x {axis = 1 : i32} : (tensor<2x2xf32>) -> tensor<2x1xf32>
  %where = tosa.argmax %y {axis = 0 : i32} : (tensor<2xf16>) -> tensor<i32>
  %pooled = tosa.max_pool2d %image {kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 1>}
    : (tensor<1x1x2x1xf32>) -> tensor<1x1x2x1xf32>
  // The program's own fill stays finite.
  %lowest = arith.constant -65504.0 : f16
  %empty = tensor.empty() : tensor<1xf16>
  %own = linalg.fill ins(%lowest : f16) outs(%empty : tensor<1xf16>) -> tensor<1xf16>
  return %least, %where, %pooled, %own : tensor<2x1xf32>, tensor<i32>, tensor<1x1x2x1xf32>, tensor<1xf16>
}
