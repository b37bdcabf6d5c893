// mlirplay 1
// targets: all
// arg: [0, 2]
// arg: [5, 5]
// expect result: [0, 10]

#sparse = #sparse_tensor.encoding<{map = (d) -> (d : compressed)}>
#same = affine_map<(i) -> (i)>

func.func @scale(%factors: tensor<2xf32>, %values: tensor<2xf32>) -> tensor<2xf32> {
  %a = sparse_tensor.convert %factors : tensor<2xf32> to tensor<2xf32, #sparse>
  %scaled = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      ins(%a : tensor<2xf32, #sparse>) outs(%values : tensor<2xf32>) {
  ^bb0(%x: f32, %old: f32):
    %r = arith.mulf %x, %old : f32
    linalg.yield %r : f32
  } -> tensor<2xf32>
  return %scaled : tensor<2xf32>
}
