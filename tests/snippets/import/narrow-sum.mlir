// mlirplay 1
// arg: 1
// targets: all
// expect result: 300

// A product of bf16 is summed in f32. The expected values are those of JAX.
module @jit__lambda attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<f32>) -> (tensor<f32> {jax.result_info = "result"}) {
    %cst = stablehlo.constant dense<1.000000e+00> : tensor<bf16>
    %0 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<bf16>) -> tensor<300xbf16>
    %1 = stablehlo.convert %arg0 : (tensor<f32>) -> tensor<bf16>
    %2 = stablehlo.broadcast_in_dim %1, dims = [] : (tensor<bf16>) -> tensor<300xbf16>
    %3 = stablehlo.multiply %0, %2 : tensor<300xbf16>
    %cst_0 = stablehlo.constant dense<1.000000e+00> : tensor<bf16>
    %4 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<bf16>) -> tensor<300xbf16>
    %5 = stablehlo.dot_general %3, %4, contracting_dims = [0] x [0], precision = [DEFAULT, DEFAULT] : (tensor<300xbf16>, tensor<300xbf16>) -> tensor<bf16>
    %6 = stablehlo.convert %5 : (tensor<bf16>) -> tensor<f32>
    return %6 : tensor<f32>
  }
}
