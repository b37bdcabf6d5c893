// mlirplay 1
// targets: all
// expect result: nan

func.func @scale() -> f32 {
  %negative = arith.constant -8.0 : f32
  %scale = arith.truncf %negative : f32 to f8E8M0FNU
  %wide = arith.extf %scale : f8E8M0FNU to f32
  %room = tensor.empty() : tensor<f32>
  %filled = linalg.fill ins(%wide : f32) outs(%room : tensor<f32>) -> tensor<f32>
  %r = tensor.extract %filled[] : tensor<f32>
  return %r : f32
}
