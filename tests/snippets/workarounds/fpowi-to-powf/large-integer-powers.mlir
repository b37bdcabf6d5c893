// mlirplay 1
// targets: all
// arg: [2, -1]
// arg: [-128, 9007199254740993]
// expect result: [2.938736e-39, -1]

func.func @power(%x: vector<2xf32>, %n: vector<2xi64>) -> vector<2xf32> {
  %r = math.fpowi %x, %n : vector<2xf32>, vector<2xi64>
  return %r : vector<2xf32>
}
