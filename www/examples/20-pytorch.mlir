// mlirplay 1
// title: From PyTorch
// description: The torch dialect runs as torch-mlir prints it.
// arg: [[1, 2], [-1, 0.5]]
// arg: [[0.5, 1], [-1, 0.5], [0.25, -0.5]]
// arg: [0.1, 0, -0.1]
// targets: all
// tolerance: 1e-5
// expect result: [[0.87066513, 0.06466742, 0.06466742], [0.19751018, 0.62377524, 0.1787146]]

// class Layer(torch.nn.Module):
//     def forward(self, x, w, b):
//         return F.softmax(F.relu(F.linear(x, w, b)), dim=-1)
//
// print(torch_mlir.fx.export_and_import(Layer(), x, w, b))
module {
  func.func @main(%arg0: !torch.vtensor<[2,2],f32>, %arg1: !torch.vtensor<[3,2],f32>, %arg2: !torch.vtensor<[3],f32>) -> !torch.vtensor<[2,3],f32> {
    %0 = torch.aten.linear %arg0, %arg1, %arg2 : !torch.vtensor<[2,2],f32>, !torch.vtensor<[3,2],f32>, !torch.vtensor<[3],f32> -> !torch.vtensor<[2,3],f32>
    %1 = torch.aten.relu %0 : !torch.vtensor<[2,3],f32> -> !torch.vtensor<[2,3],f32>
    %int-1 = torch.constant.int -1
    %none = torch.constant.none
    %2 = torch.aten.softmax.int %1, %int-1, %none : !torch.vtensor<[2,3],f32>, !torch.int, !torch.none -> !torch.vtensor<[2,3],f32>
    return %2 : !torch.vtensor<[2,3],f32>
  }
}
