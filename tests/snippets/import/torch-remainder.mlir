// mlirplay 1
// arg: [1e+10, -2.5]
// arg: [7, inf]
// tolerance: 1e-5
// targets: all
// expect result: [4, -2.5]

// It is exact, however large the quotient. The expected values are those of PyTorch.
module {
  func.func @main(%arg0: !torch.vtensor<[2],f32>, %arg1: !torch.vtensor<[2],f32>) -> !torch.vtensor<[2],f32> {
    %0 = torch.aten.fmod.Tensor %arg0, %arg1 : !torch.vtensor<[2],f32>, !torch.vtensor<[2],f32> -> !torch.vtensor<[2],f32>
    return %0 : !torch.vtensor<[2],f32>
  }
}
