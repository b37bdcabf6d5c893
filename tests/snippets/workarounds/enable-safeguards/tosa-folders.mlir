// mlirplay 1
// targets: all
// arg: [inf]
// expect result: [nan]
// expect result: [true]
// expect result: [true]

func.func @identities(%x: tensor<1xf32>) -> (tensor<1xf32>, tensor<1xi1>, tensor<1xi1>) {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %product = tosa.mul %x, %zero, %shift : (tensor<1xf32>, tensor<1xf32>, tensor<1xi8>) -> tensor<1xf32>
  %quarter = "tosa.const"() <{values = dense<0.25> : tensor<1xf32>}> : () -> tensor<1xf32>
  %even = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %a = tosa.cast %quarter : (tensor<1xf32>) -> tensor<1xi1>
  %b = tosa.cast %even : (tensor<1xi8>) -> tensor<1xi1>
  return %product, %a, %b : tensor<1xf32>, tensor<1xi1>, tensor<1xi1>
}
