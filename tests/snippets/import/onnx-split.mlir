// mlirplay 1
// arg: iota
// arg: [1, 2]
// expect result: [[0], [3]]
// expect result: [[1, 2], [4, 5]]

func.func @main_graph(%arg0: !torch.vtensor<[2,3],f32>, %arg1: !torch.vtensor<[2],si64>) -> (!torch.vtensor<[2,1],f32>, !torch.vtensor<[2,2],f32>)
    attributes {torch.onnx_meta.ir_version = 8 : si64, torch.onnx_meta.opset_version = 17 : si64} {
  %0:2 = torch.operator "onnx.Split"(%arg0, %arg1) {torch.onnx.axis = 1 : si64} : (!torch.vtensor<[2,3],f32>, !torch.vtensor<[2],si64>) -> (!torch.vtensor<[2,1],f32>, !torch.vtensor<[2,2],f32>)
  return %0#0, %0#1 : !torch.vtensor<[2,1],f32>, !torch.vtensor<[2,2],f32>
}
