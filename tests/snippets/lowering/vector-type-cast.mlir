// mlirplay 1
// targets: all
// arg: iota
// expect result: [[0, 1, 2, 3], [4, 5, 6, 7]]
// expect output: 2

func.func @whole(%m: memref<2x4xf32>) -> vector<2x4xf32> {
  %c0 = arith.constant 0 : index
  %copy = memref.alloc() {alignment = 64} : memref<2x4xf32>
  memref.copy %m, %copy : memref<2x4xf32> to memref<2x4xf32>
  %one = vector.type_cast %copy : memref<2x4xf32> to memref<vector<2x4xf32>>
  %v = memref.load %one[] : memref<vector<2x4xf32>>
  %rows = memref.dim %m, %c0 : memref<2x4xf32>
  vector.print %rows : index
  return %v : vector<2x4xf32>
}
