// mlirplay 1
// arg: [[1,-2],[3,4]]
// arg: [[5,6],[7,-8]]
// arg: [[0,0],[0,0]]
// pipeline: --symbol-dce --linalg-specialize-generic-ops --cse
// finish: true
// expect status: miscompiled
// expect pass: linalg-specialize-generic-ops

// Like a matrix product, but of magnitudes: c += |a * b|.
func.func @f(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>, %c: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<2x2xf32>, tensor<2x2xf32>) outs(%c : tensor<2x2xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %p = arith.mulf %x, %y : f32
    %size = math.absf %p : f32
    %s = arith.addf %acc, %size : f32
    linalg.yield %s : f32
  } -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
