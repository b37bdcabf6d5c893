// mlirplay 1
// arg: iota
// expect result: [[[[0, 2, 1, 3], [4, 6, 5, 7]], [[8, 10, 9, 11], [12, 14, 13, 15]]]]

func.func @main_graph(%arg0: !torch.vtensor<[1,8,1,2],f32>) -> !torch.vtensor<[1,2,2,4],f32>
    attributes {torch.onnx_meta.ir_version = 8 : si64, torch.onnx_meta.opset_version = 17 : si64} {
  %0 = torch.operator "onnx.DepthToSpace"(%arg0) {torch.onnx.blocksize = 2 : si64, torch.onnx.mode = "CRD"} : (!torch.vtensor<[1,8,1,2],f32>) -> !torch.vtensor<[1,2,2,4],f32>
  return %0 : !torch.vtensor<[1,2,2,4],f32>
}
