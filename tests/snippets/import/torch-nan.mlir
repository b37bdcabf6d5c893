// mlirplay 1
// arg: [1, nan, 3]
// tolerance: 1e-5
// targets: all
// expect result: nan
// expect result: 1
// expect result: [2, nan, 3]

// A maximum passes a NaN on. The expected values are those of PyTorch.
module {
  func.func @main(%arg0: !torch.vtensor<[3],f32>) -> (!torch.vtensor<[],f32>, !torch.vtensor<[],si64>, !torch.vtensor<[3],f32>) {
    %0 = torch.aten.max %arg0 : !torch.vtensor<[3],f32> -> !torch.vtensor<[],f32>
    %none = torch.constant.none
    %false = torch.constant.bool false
    %1 = torch.aten.argmax %arg0, %none, %false : !torch.vtensor<[3],f32>, !torch.none, !torch.bool -> !torch.vtensor<[],si64>
    %int0 = torch.constant.int 0
    %2 = torch.aten.mul.Scalar %arg0, %int0 : !torch.vtensor<[3],f32>, !torch.int -> !torch.vtensor<[3],f32>
    %int2 = torch.constant.int 2
    %int1 = torch.constant.int 1
    %3 = torch.aten.add.Scalar %2, %int2, %int1 : !torch.vtensor<[3],f32>, !torch.int, !torch.int -> !torch.vtensor<[3],f32>
    %4 = torch.aten.maximum %arg0, %3 : !torch.vtensor<[3],f32>, !torch.vtensor<[3],f32> -> !torch.vtensor<[3],f32>
    return %0, %1, %4 : !torch.vtensor<[],f32>, !torch.vtensor<[],si64>, !torch.vtensor<[3],f32>
  }
}
