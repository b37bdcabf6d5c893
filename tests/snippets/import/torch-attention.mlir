// mlirplay 1
// arg: [[[[1, 0], [0.5, 2]]]]
// arg: [[[[2, 0], [1, 4]]]]
// arg: [[[[2, 1], [1.5, 3]]]]
// tolerance: 1e-5
// targets: all
// expect result: [[[[2, 1], [1.5476747, 2.809301]]]]

// Causal, with a scale of its own. The expected values are those of PyTorch.
module {
  func.func @main(%arg0: !torch.vtensor<[1,1,2,2],f32>, %arg1: !torch.vtensor<[1,1,2,2],f32>, %arg2: !torch.vtensor<[1,1,2,2],f32>) -> !torch.vtensor<[1,1,2,2],f32> {
    %none = torch.constant.none
    %float0.000000e00 = torch.constant.float 0.000000e+00
    %true = torch.constant.bool true
    %float3.000000e-01 = torch.constant.float 3.000000e-01
    %false = torch.constant.bool false
    %0 = torch.aten.scaled_dot_product_attention %arg0, %arg1, %arg2, %none, %float0.000000e00, %true, %float3.000000e-01, %false : !torch.vtensor<[1,1,2,2],f32>, !torch.vtensor<[1,1,2,2],f32>, !torch.vtensor<[1,1,2,2],f32>, !torch.none, !torch.float, !torch.bool, !torch.float, !torch.bool -> !torch.vtensor<[1,1,2,2],f32>
    return %0 : !torch.vtensor<[1,1,2,2],f32>
  }
}
