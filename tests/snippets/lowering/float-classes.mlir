// mlirplay 1
// targets: all
// arg: [-inf, nan, 1e-40, 0, -1]
// expect result: [true, false, false, false, false]
// expect result: [false, false, false, false, true]

func.func @classes(%x: vector<5xf32>) -> (vector<5xi1>, vector<5xi1>) {
  %infinite = math.isinf %x : vector<5xf32>
  %normal = math.isnormal %x : vector<5xf32>
  return %infinite, %normal : vector<5xi1>, vector<5xi1>
}
