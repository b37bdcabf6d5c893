// mlirplay 1
// targets: all
// arg: [7, 8]
// arg: [2, 0]
// expect status: crashed
// expect line: "arith.remui"
// expect mentions: zero

func.func @rest(%a: vector<2xi16>, %b: vector<2xi16>) -> vector<2xi16> {
  %r = arith.remui %a, %b : vector<2xi16>
  return %r : vector<2xi16>
}
