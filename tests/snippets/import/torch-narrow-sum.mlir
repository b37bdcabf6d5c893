// mlirplay 1
// arg: [1]
// tolerance: 1e-5
// targets: all
// expect result: 600

// A sum of bf16 is made in f32. The expected values are those of PyTorch.
module {
  func.func @main(%arg0: !torch.vtensor<[1],f32>) -> !torch.vtensor<[],f32> {
    %none = torch.constant.none
    %none_0 = torch.constant.none
    %int6 = torch.constant.int 6
    %cpu = torch.constant.device "cpu"
    %int0 = torch.constant.int 0
    torch.aten._assert_tensor_metadata %arg0, %none, %none_0, %int6, %cpu, %int0 : !torch.vtensor<[1],f32>, !torch.none, !torch.none, !torch.int, !torch.Device, !torch.int
    %int15 = torch.constant.int 15
    %none_1 = torch.constant.none
    %none_2 = torch.constant.none
    %none_3 = torch.constant.none
    %false = torch.constant.bool false
    %none_4 = torch.constant.none
    %0 = torch.aten._to_copy %arg0, %int15, %none_1, %none_2, %none_3, %false, %none_4 : !torch.vtensor<[1],f32>, !torch.int, !torch.none, !torch.none, !torch.none, !torch.bool, !torch.none -> !torch.vtensor<[1],bf16>
    %int600 = torch.constant.int 600
    %1 = torch.prim.ListConstruct %int600 : (!torch.int) -> !torch.list<int>
    %false_5 = torch.constant.bool false
    %2 = torch.aten.expand %0, %1, %false_5 : !torch.vtensor<[1],bf16>, !torch.list<int>, !torch.bool -> !torch.vtensor<[600],bf16>
    %none_6 = torch.constant.none
    %3 = torch.aten.sum %2, %none_6 : !torch.vtensor<[600],bf16>, !torch.none -> !torch.vtensor<[],bf16>
    %none_7 = torch.constant.none
    %none_8 = torch.constant.none
    %int15_9 = torch.constant.int 15
    %cpu_10 = torch.constant.device "cpu"
    %int0_11 = torch.constant.int 0
    torch.aten._assert_tensor_metadata %3, %none_7, %none_8, %int15_9, %cpu_10, %int0_11 : !torch.vtensor<[],bf16>, !torch.none, !torch.none, !torch.int, !torch.Device, !torch.int
    %int6_12 = torch.constant.int 6
    %none_13 = torch.constant.none
    %none_14 = torch.constant.none
    %none_15 = torch.constant.none
    %false_16 = torch.constant.bool false
    %none_17 = torch.constant.none
    %4 = torch.aten._to_copy %3, %int6_12, %none_13, %none_14, %none_15, %false_16, %none_17 : !torch.vtensor<[],bf16>, !torch.int, !torch.none, !torch.none, !torch.none, !torch.bool, !torch.none -> !torch.vtensor<[],f32>
    return %4 : !torch.vtensor<[],f32>
  }
}
