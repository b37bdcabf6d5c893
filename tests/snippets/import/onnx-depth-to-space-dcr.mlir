// mlirplay 1
// arg: iota
// expect result: [[[[0, 4, 1, 5], [8, 12, 9, 13]], [[2, 6, 3, 7], [10, 14, 11, 15]]]]

func.func @main_graph(%arg0: !torch.vtensor<[1,8,1,2],f32>) -> !torch.vtensor<[1,2,2,4],f32>
    attributes {torch.onnx_meta.ir_version = 8 : si64, torch.onnx_meta.opset_version = 17 : si64} {
  %0 = torch.operator "onnx.DepthToSpace"(%arg0) {torch.onnx.blocksize = 2 : si64} : (!torch.vtensor<[1,8,1,2],f32>) -> !torch.vtensor<[1,2,2,4],f32>
  return %0 : !torch.vtensor<[1,2,2,4],f32>
}
