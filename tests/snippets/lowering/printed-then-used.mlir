// mlirplay 1
// targets: all
// arg: [1, 2]
// expect result: [1, 2]
// expect prints: [1,  2]

func.func private @printMemrefI32(tensor<*xi32>)
func.func @show(%x: tensor<2xi32>) -> tensor<2xi32> {
  %any = tensor.cast %x : tensor<2xi32> to tensor<*xi32>
  call @printMemrefI32(%any) : (tensor<*xi32>) -> ()
  return %x : tensor<2xi32>
}
