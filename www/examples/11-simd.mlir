// mlirplay 1
// title: SIMD dot product
// description: Fixed-length vectors become SSE or AVX, RVV and wasm SIMD.
// arg: [1, 2, 3, 4, 5, 6, 7, 8]
// arg: [8, 7, 6, 5, 4, 3, 2, 1]
// targets: all aarch64
// expect result: [8, 14, 18, 20, 20, 18, 14, 8]
// expect result: 120

// Vectors travel by value. Compare the targets' assembly in the Lowering tab.
func.func @dot(%a: vector<8xf32>, %b: vector<8xf32>) -> (vector<8xf32>, f32) {
  %products = arith.mulf %a, %b : vector<8xf32>
  %sum = vector.reduction <add>, %products : vector<8xf32> into f32
  return %products, %sum : vector<8xf32>, f32
}
