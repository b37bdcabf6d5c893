// mlirplay 1
// targets: riscv64
// vlen: 512
// arg: 8
// expect result: 64

func.func @sum_of_roots(%x: f32) -> f32 {
  %v = vector.broadcast %x : f32 to vector<[4]xf32>
  %roots = math.cbrt %v : vector<[4]xf32>
  %sum = vector.reduction <add>, %roots : vector<[4]xf32> into f32
  return %sum : f32
}
