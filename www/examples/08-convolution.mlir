// mlirplay 1
// title: Convolution
// description: A Sobel filter finds the vertical edges of a square.
// arg:
// | [[0, 0, 0, 0, 0, 0, 0, 0],
// |  [0, 0, 0, 0, 0, 0, 0, 0],
// |  [0, 0, 9, 9, 9, 9, 0, 0],
// |  [0, 0, 9, 9, 9, 9, 0, 0],
// |  [0, 0, 9, 9, 9, 9, 0, 0],
// |  [0, 0, 9, 9, 9, 9, 0, 0],
// |  [0, 0, 0, 0, 0, 0, 0, 0],
// |  [0, 0, 0, 0, 0, 0, 0, 0]]
// arg: [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]]
// targets: all
// expect result:
// | [[9, 9, 0, 0, -9, -9],
// |  [27, 27, 0, 0, -27, -27],
// |  [36, 36, 0, 0, -36, -36],
// |  [36, 36, 0, 0, -36, -36],
// |  [27, 27, 0, 0, -27, -27],
// |  [9, 9, 0, 0, -9, -9]]

// The filter slides over the image. It answers where brightness changes from left to right.
// Transpose it to find the horizontal edges.
func.func @convolve(%image: tensor<8x8xf32>, %filter: tensor<3x3xf32>) -> tensor<6x6xf32> {
  %zeros = arith.constant dense<0.0> : tensor<6x6xf32>
  %edges = linalg.conv_2d ins(%image, %filter : tensor<8x8xf32>, tensor<3x3xf32>)
                          outs(%zeros : tensor<6x6xf32>) -> tensor<6x6xf32>
  return %edges : tensor<6x6xf32>
}
