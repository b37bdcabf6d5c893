// mlirplay 1
// targets: all
// arg: iota
// expect result: [[0, 1, 2], [3, 4, 5]]

func.func @whole(%m: memref<2x3xf32>) -> vector<2x3xf32> {
  %cast = vector.type_cast %m : memref<2x3xf32> to memref<vector<2x3xf32>>
  %v = memref.load %cast[] : memref<vector<2x3xf32>>
  return %v : vector<2x3xf32>
}
