// mlirplay 1
// arg: [0.5, 3]
// tolerance: 1e-05
// targets: all
// expect result: [0.5204999, 0.99997795]
// expect result: [0.5723648, 0.6931474]

// These are CHLO. The expected values are those of JAX.
module @jit__lambda attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<2xf32>) -> (tensor<2xf32> {jax.result_info = "result[0]"}, tensor<2xf32> {jax.result_info = "result[1]"}) {
    %0 = chlo.erf %arg0 : tensor<2xf32> -> tensor<2xf32>
    %1 = chlo.lgamma %arg0 : tensor<2xf32> -> tensor<2xf32>
    return %0, %1 : tensor<2xf32>, tensor<2xf32>
  }
}
