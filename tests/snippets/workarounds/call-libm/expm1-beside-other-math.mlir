// mlirplay 1
// targets: all
// arg: [[1e-20, -1e-20]]
// arg: -1
// expect result: [[-1e-20, -1e-20]]

func.func @tiny(%x: vector<1x2xf64>, %sign: vector<1x2xf64>) -> vector<1x2xf64> {
  %e = math.expm1 %x : vector<1x2xf64>
  %r = math.copysign %e, %sign : vector<1x2xf64>
  return %r : vector<1x2xf64>
}
