func.func private @printMemrefF32(tensor<*xf32>)

func.func private @layer(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %zero = arith.constant 0.0 : f32
  %weights = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  %product = linalg.matmul ins(%x, %weights : tensor<2x2xf32>, tensor<2x2xf32>) outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  %grown = math.exp %product : tensor<2x2xf32>
  return %grown : tensor<2x2xf32>
}

func.func @main(%x: tensor<2x2xf32>) -> tensor<2xf32> {
  %y = call @layer(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %shown = tensor.cast %y : tensor<2x2xf32> to tensor<*xf32>
  call @printMemrefF32(%shown) : (tensor<*xf32>) -> ()
  %column = tensor.extract_slice %y[0, 1] [2, 1] [1, 1] : tensor<2x2xf32> to tensor<2xf32>
  return %column : tensor<2xf32>
}
