// mlirplay 1
// arg: [-7, 7, -8, 7, -7]
// arg: [2, -2, 2, 2, -2]
// targets: all
// expect result: [-4, -4, -4, 3, 3]

func.func @f(%a: vector<5xi128>, %b: vector<5xi128>) -> vector<5xi128> {
  %quotient = arith.floordivsi %a, %b : vector<5xi128>
  return %quotient : vector<5xi128>
}
