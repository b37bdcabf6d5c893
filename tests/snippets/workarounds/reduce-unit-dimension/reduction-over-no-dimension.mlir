// mlirplay 1
// targets: all
// arg: [5, 6]
// arg: [10, 20]
// arg: [false, true]
// expect result: [15, 26]
// expect result: [10, 120]

func.func @reduce(%v: vector<2xi32>, %acc: vector<2xi32>, %mask: vector<2xi1>) -> (vector<2xi32>, vector<2xi32>) {
  %sum = vector.multi_reduction <add>, %v, %acc [] : vector<2xi32> to vector<2xi32>
  %product = vector.mask %mask {
    vector.multi_reduction <mul>, %v, %acc [] : vector<2xi32> to vector<2xi32>
  } : vector<2xi1> -> vector<2xi32>
  return %sum, %product : vector<2xi32>, vector<2xi32>
}
