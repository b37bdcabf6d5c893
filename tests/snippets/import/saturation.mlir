// mlirplay 1
// arg: [1e+20, -3.7, nan]
// targets: all
// expect result: [2147483647, -3, 0]
// expect result: [255, 0, 0]

// A float out of range becomes the nearest integer, and NaN becomes 0. The expected values are those of JAX.
module @jit__lambda attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<3xf32>) -> (tensor<3xi32> {jax.result_info = "result[0]"}, tensor<3xui8> {jax.result_info = "result[1]"}) {
    %0 = stablehlo.convert %arg0 : (tensor<3xf32>) -> tensor<3xi32>
    %1 = stablehlo.convert %arg0 : (tensor<3xf32>) -> tensor<3xui8>
    return %0, %1 : tensor<3xi32>, tensor<3xui8>
  }
}
