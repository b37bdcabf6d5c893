// mlirplay 1
// arg: [1, 2]
// targets: all
// expect result: [9, 2]
// expect result: [1, 2]

func.func @both(%m: memref<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %a = bufferization.to_tensor %m : memref<2xi32> to tensor<2xi32>
  %b = bufferization.to_tensor %m : memref<2xi32> to tensor<2xi32>
  %changed = tensor.insert %nine into %a[%c0] : tensor<2xi32>
  return %changed, %b : tensor<2xi32>, tensor<2xi32>
}
