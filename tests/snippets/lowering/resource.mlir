// mlirplay 1
// targets: all
// expect result: [1, 2]

// How exporters store weights, with locations in the model's own source.
func.func @weights() -> tensor<2xi32> {
  %w = arith.constant dense_resource<weights> : tensor<2xi32> loc("model.py":7:1)
  return %w : tensor<2xi32> loc(unknown)
}
{-# dialect_resources: { builtin: { weights: "0x040000000100000002000000" } } #-}
