// mlirplay 1
// targets: all
// arg: iota
// expect verified: source
// expect diagnostics: none

func.func private @printMemrefF32(tensor<*xf32>)
func.func @show(%t: tensor<3x4xf32>) {
  %part = tensor.extract_slice %t[1, 1] [2, 2] [1, 2] : tensor<3x4xf32> to tensor<2x2xf32>
  %any = tensor.cast %part : tensor<2x2xf32> to tensor<*xf32>
  call @printMemrefF32(%any) : (tensor<*xf32>) -> ()
  return
}
