// mlirplay 1
// arg: [-1, -2, -32768]
// arg: [1, 2, 3]
// arg: [1, 4, 15]
// targets: all
// expect result: [32767, 4095, 0]

// The first shift has bits above the lane, which the second must not bring in.
func.func @f(%a: vector<3xi16>, %b: vector<3xi16>, %by: vector<3xi16>) -> vector<3xi16> {
  %scaled = arith.shli %a, %b : vector<3xi16>
  %shifted = arith.shrui %scaled, %by : vector<3xi16>
  return %shifted : vector<3xi16>
}
