// mlirplay 1
// arg: [[1, 2], [3, 4], [5, 6]]
// arg: 2
// arg: 1
// targets: all
// expect result: [5, 6]
// expect result: 6
// expect result: [[1, 2], [5, 6], [5, 6]]

func.func @row(%v: vector<3x2xi32>, %i: index, %j: index) -> (vector<2xi32>, i32, vector<3x2xi32>) {
  %row = vector.extract %v[%i] : vector<2xi32> from vector<3x2xi32>
  %one = vector.extract %v[%i, %j] : i32 from vector<3x2xi32>
  %new = vector.insert %row, %v[%j] : vector<2xi32> into vector<3x2xi32>
  return %row, %one, %new : vector<2xi32>, i32, vector<3x2xi32>
}
