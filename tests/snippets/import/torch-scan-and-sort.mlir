// mlirplay 1
// arg: [1, 3, 1, 2]
// tolerance: 1e-5
// targets: all
// expect result: [1, 4, 5, 7]
// expect result: [3, 2, 1, 1]
// expect result: [1, 3, 0, 2]

// The converter leaves both as tm_tensor ops. The expected values are those of PyTorch.
module {
  func.func @main(%arg0: !torch.vtensor<[4],f32>) -> (!torch.vtensor<[4],f32>, !torch.vtensor<[4],f32>, !torch.vtensor<[4],si64>) {
    %int0 = torch.constant.int 0
    %none = torch.constant.none
    %0 = torch.aten.cumsum %arg0, %int0, %none : !torch.vtensor<[4],f32>, !torch.int, !torch.none -> !torch.vtensor<[4],f32>
    %true = torch.constant.bool true
    %int-1 = torch.constant.int -1
    %true_0 = torch.constant.bool true
    %1:2 = torch.operator "torch.aten.sort.stable"(%arg0, %true, %int-1, %true_0) : (!torch.vtensor<[4],f32>, !torch.bool, !torch.int, !torch.bool) -> (!torch.vtensor<[4],f32>, !torch.vtensor<[4],si64>) 
    return %0, %1#0, %1#1 : !torch.vtensor<[4],f32>, !torch.vtensor<[4],f32>, !torch.vtensor<[4],si64>
  }
}
