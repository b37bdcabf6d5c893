// mlirplay 1
// targets: x86_64 riscv64
// arg: 4294967297
// arg: -4294967294
// expect result: [true, true, true]
// expect result: [false, false, false]

func.func @masks(%many: index, %none: index) -> (vector<3xi1>, vector<3xi1>) {
  %on = vector.create_mask %many : vector<3xi1>
  %off = vector.create_mask %none : vector<3xi1>
  return %on, %off : vector<3xi1>, vector<3xi1>
}
