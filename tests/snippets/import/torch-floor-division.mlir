// mlirplay 1
// arg: [1, inf, -1, 7, -7, 1, -0, 6]
// arg: [0.1, 2, inf, 2, 2, 0, 3, -3]
// targets: all
// expect result: [9, nan, -1, 3, -4, inf, -0, -2]
// expect result: [9, nan, -1, 3, -4, inf, -0, -2]
// expect result: [9, nan, -10, 69, -70, 9, -0, 59]
// expect result: [10, inf, -0, 3, -4, inf, -0, -2]

func.func @main(%a: !torch.vtensor<[8],f32>, %b: !torch.vtensor<[8],f32>) -> (!torch.vtensor<[8],f32>, !torch.vtensor<[8],f32>, !torch.vtensor<[8],f32>, !torch.vtensor<[8],f32>) {
  %floor = torch.constant.str "floor"
  %tenth = torch.constant.float 1.000000e-01
  %0 = torch.aten.floor_divide %a, %b : !torch.vtensor<[8],f32>, !torch.vtensor<[8],f32> -> !torch.vtensor<[8],f32>
  %1 = torch.aten.div.Tensor_mode %a, %b, %floor : !torch.vtensor<[8],f32>, !torch.vtensor<[8],f32>, !torch.str -> !torch.vtensor<[8],f32>
  %2 = torch.aten.div.Scalar_mode %a, %tenth, %floor : !torch.vtensor<[8],f32>, !torch.float, !torch.str -> !torch.vtensor<[8],f32>
  %q = torch.aten.div.Tensor %a, %b : !torch.vtensor<[8],f32>, !torch.vtensor<[8],f32> -> !torch.vtensor<[8],f32>
  %3 = torch.aten.floor %q : !torch.vtensor<[8],f32> -> !torch.vtensor<[8],f32>
  return %0, %1, %2, %3 : !torch.vtensor<[8],f32>, !torch.vtensor<[8],f32>, !torch.vtensor<[8],f32>, !torch.vtensor<[8],f32>
}
