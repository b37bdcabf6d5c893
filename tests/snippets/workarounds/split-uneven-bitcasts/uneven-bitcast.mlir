// mlirplay 1
// targets: all
// expect result: [-1, 1, 0, 0, 0, 0, 0, -16]

func.func private @regroup(%bytes: vector<5xi8>) -> vector<8xi5> {
  %r = vector.bitcast %bytes : vector<5xi8> to vector<8xi5>
  return %r : vector<8xi5>
}
func.func @main() -> vector<8xi5> {
  %bytes = arith.constant dense<[63, 0, 0, 0, -128]> : vector<5xi8>
  %r = call @regroup(%bytes) : (vector<5xi8>) -> vector<8xi5>
  return %r : vector<8xi5>
}
