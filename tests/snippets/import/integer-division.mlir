// mlirplay 1
// arg: [7, -2147483648, -7]
// arg: [0, -1, 2]
// targets: all
// expect result: [-1, -2147483648, -3]
// expect result: [7, 0, -1]

// Division by zero and overflow have values. The expected values are those of JAX.
module @jit__lambda attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<3xi32>, %arg1: tensor<3xi32>) -> (tensor<3xi32> {jax.result_info = "result[0]"}, tensor<3xi32> {jax.result_info = "result[1]"}) {
    %0 = stablehlo.divide %arg0, %arg1 : tensor<3xi32>
    %1 = stablehlo.remainder %arg0, %arg1 : tensor<3xi32>
    return %0, %1 : tensor<3xi32>, tensor<3xi32>
  }
}
