// mlirplay 1
// description: A large product reads a transposed copy, whose original has been overwritten since.
// arg: 1
// targets: all
// expect result: 64
// expect verified: source

!matrix = tensor<64x64xf32>

func.func @f(%m: memref<64x64xf32>) -> f32 {
  %zero = arith.constant 0.0 : f32
  %first = arith.constant 0 : index
  %ones = arith.constant dense<1.0> : !matrix
  %zeros = arith.constant dense<0.0> : !matrix
  %original = bufferization.to_tensor %m restrict : memref<64x64xf32> to !matrix
  %empty = tensor.empty() : !matrix
  %copy = linalg.transpose ins(%original : !matrix) outs(%empty : !matrix) permutation = [1, 0]
  linalg.fill ins(%zero : f32) outs(%m : memref<64x64xf32>)
  %product = linalg.matmul ins(%ones, %copy : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
  %element = tensor.extract %product[%first, %first] : !matrix
  return %element : f32
}
