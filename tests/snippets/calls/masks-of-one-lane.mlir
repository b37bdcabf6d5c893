// mlirplay 1
// arg: [true]
// arg: [[false], [true]]
// targets: all
// expect result: [[false], [true]]
// expect result: [true]

func.func @swap(%one: vector<1xi1>, %rows: vector<2x1xi1>) -> (vector<2x1xi1>, vector<1xi1>) {
  return %rows, %one : vector<2x1xi1>, vector<1xi1>
}
