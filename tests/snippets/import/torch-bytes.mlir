// mlirplay 1
// arg: [10, 200]
// tolerance: 1e-5
// targets: all
// expect result: [0.039215688, 0.78431374]
// expect result: [5, 100]
// expect result: 210
// expect result: [10, 200]
// expect result: [3, 66]
// expect result: [20, 200]
// expect result: [11, 220]

// Bytes are unsigned. The expected values are those of PyTorch.
module {
  func.func @main(%arg0: !torch.vtensor<[2],ui8>) -> (!torch.vtensor<[2],f32>, !torch.vtensor<[2],f32>, !torch.vtensor<[],si64>, !torch.vtensor<[2],ui8>, !torch.vtensor<[2],ui8>, !torch.vtensor<[2],ui8>, !torch.vtensor<[2],ui8>) {
    %int255 = torch.constant.int 255
    %0 = torch.aten.div.Scalar %arg0, %int255 : !torch.vtensor<[2],ui8>, !torch.int -> !torch.vtensor<[2],f32>
    %float5.000000e-01 = torch.constant.float 5.000000e-01
    %1 = torch.aten.mul.Scalar %arg0, %float5.000000e-01 : !torch.vtensor<[2],ui8>, !torch.float -> !torch.vtensor<[2],f32>
    %none = torch.constant.none
    %2 = torch.aten.sum %arg0, %none : !torch.vtensor<[2],ui8>, !torch.none -> !torch.vtensor<[],si64>
    %3 = torch.aten.abs %arg0 : !torch.vtensor<[2],ui8> -> !torch.vtensor<[2],ui8>
    %int3 = torch.constant.int 3
    %4 = torch.aten.floor_divide.Scalar %arg0, %int3 : !torch.vtensor<[2],ui8>, !torch.int -> !torch.vtensor<[2],ui8>
    %int20 = torch.constant.int 20
    %int210 = torch.constant.int 210
    %5 = torch.aten.clamp %arg0, %int20, %int210 : !torch.vtensor<[2],ui8>, !torch.int, !torch.int -> !torch.vtensor<[2],ui8>
    %float1.100000e00 = torch.constant.float 1.100000e+00
    %6 = torch.aten.mul.Scalar %arg0, %float1.100000e00 : !torch.vtensor<[2],ui8>, !torch.float -> !torch.vtensor<[2],f32>
    %none_0 = torch.constant.none
    %none_1 = torch.constant.none
    %int6 = torch.constant.int 6
    %cpu = torch.constant.device "cpu"
    %int0 = torch.constant.int 0
    torch.aten._assert_tensor_metadata %6, %none_0, %none_1, %int6, %cpu, %int0 : !torch.vtensor<[2],f32>, !torch.none, !torch.none, !torch.int, !torch.Device, !torch.int
    %int0_2 = torch.constant.int 0
    %none_3 = torch.constant.none
    %none_4 = torch.constant.none
    %none_5 = torch.constant.none
    %false = torch.constant.bool false
    %none_6 = torch.constant.none
    %7 = torch.aten._to_copy %6, %int0_2, %none_3, %none_4, %none_5, %false, %none_6 : !torch.vtensor<[2],f32>, !torch.int, !torch.none, !torch.none, !torch.none, !torch.bool, !torch.none -> !torch.vtensor<[2],ui8>
    return %0, %1, %2, %3, %4, %5, %7 : !torch.vtensor<[2],f32>, !torch.vtensor<[2],f32>, !torch.vtensor<[],si64>, !torch.vtensor<[2],ui8>, !torch.vtensor<[2],ui8>, !torch.vtensor<[2],ui8>, !torch.vtensor<[2],ui8>
  }
}
