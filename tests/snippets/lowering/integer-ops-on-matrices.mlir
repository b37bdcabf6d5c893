// mlirplay 1
// targets: all
// arg: [[1, -2], [64, 0]]
// expect result: [[7, 0], [1, 8]]
// expect result: [[false, true], [false, false]]

func.func @count(%x: vector<2x2xi8>) -> (vector<2x2xi8>, vector<2x2xi1>) {
  %zeros = math.ctlz %x : vector<2x2xi8>
  %sum, %carry = arith.addui_extended %x, %x : vector<2x2xi8>, vector<2x2xi1>
  return %zeros, %carry : vector<2x2xi8>, vector<2x2xi1>
}
