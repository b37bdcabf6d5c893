// mlirplay 1
// targets: all
// arg: [1, 1]
// arg: [3, 99]
// expect result: 8
// expect verified: source
// expect diagnostics: none

func.func @first(%v: vector<2xi32>, %by: vector<2xi32>) -> i32 {
  %shifted = arith.shli %v, %by : vector<2xi32>
  %r = vector.extract %shifted[0] : i32 from vector<2xi32>
  return %r : i32
}
