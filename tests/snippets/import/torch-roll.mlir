// mlirplay 1
// arg: [0, 1, 2]
// tolerance: 1e-5
// targets: all
// expect result: [2, 0, 1]
// expect result: [1, 2, 0]
// expect result: [0, 1, 2]

// A shift may exceed the size. The expected values are those of PyTorch.
module {
  func.func @main(%arg0: !torch.vtensor<[3],f32>) -> (!torch.vtensor<[3],f32>, !torch.vtensor<[3],f32>, !torch.vtensor<[3],f32>) {
    %int4 = torch.constant.int 4
    %0 = torch.prim.ListConstruct %int4 : (!torch.int) -> !torch.list<int>
    %int0 = torch.constant.int 0
    %1 = torch.prim.ListConstruct %int0 : (!torch.int) -> !torch.list<int>
    %2 = torch.aten.roll %arg0, %0, %1 : !torch.vtensor<[3],f32>, !torch.list<int>, !torch.list<int> -> !torch.vtensor<[3],f32>
    %int-7 = torch.constant.int -7
    %3 = torch.prim.ListConstruct %int-7 : (!torch.int) -> !torch.list<int>
    %int0_0 = torch.constant.int 0
    %4 = torch.prim.ListConstruct %int0_0 : (!torch.int) -> !torch.list<int>
    %5 = torch.aten.roll %arg0, %3, %4 : !torch.vtensor<[3],f32>, !torch.list<int>, !torch.list<int> -> !torch.vtensor<[3],f32>
    %int3 = torch.constant.int 3
    %6 = torch.prim.ListConstruct %int3 : (!torch.int) -> !torch.list<int>
    %int0_1 = torch.constant.int 0
    %7 = torch.prim.ListConstruct %int0_1 : (!torch.int) -> !torch.list<int>
    %8 = torch.aten.roll %arg0, %6, %7 : !torch.vtensor<[3],f32>, !torch.list<int>, !torch.list<int> -> !torch.vtensor<[3],f32>
    return %2, %5, %8 : !torch.vtensor<[3],f32>, !torch.vtensor<[3],f32>, !torch.vtensor<[3],f32>
  }
}
