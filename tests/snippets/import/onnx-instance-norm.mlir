// mlirplay 1
// arg: [[[1, 2, 3], [0, 0, 6]]]
// arg: [1, 2]
// arg: [0, 10]
// tolerance: 1e-4
// expect result: [[[-1.22474, 0, 1.22474], [8.58579, 8.58579, 12.82843]]]

!x = !torch.vtensor<[?,?,?],f32>
!channels = !torch.vtensor<[2],f32>
func.func @main_graph(%x: !x, %scale: !channels, %bias: !channels) -> !x
    attributes {torch.onnx_meta.ir_version = 8 : si64, torch.onnx_meta.opset_version = 17 : si64} {
  %0 = torch.operator "onnx.InstanceNormalization"(%x, %scale, %bias) : (!x, !channels, !channels) -> !x
  return %0 : !x
}
