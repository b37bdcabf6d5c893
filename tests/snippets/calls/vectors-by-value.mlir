// mlirplay 1
// arg: [[1, 2, 3], [4, 5, 6]]
// arg: [true, false, true]
// targets: all
// expect result: [[1, 4], [2, 5], [3, 6]]
// expect result: [1, 5, 3]
// expect result: [false, true, false]

// Rows are padded to a power of two, and a mask is packed into bits.
func.func @f(%v: vector<2x3xi16>, %mask: vector<3xi1>) -> (vector<3x2xi16>, vector<3xi16>, vector<3xi1>) {
  %transposed = vector.transpose %v, [1, 0] : vector<2x3xi16> to vector<3x2xi16>
  %upper = vector.extract %v[0] : vector<3xi16> from vector<2x3xi16>
  %lower = vector.extract %v[1] : vector<3xi16> from vector<2x3xi16>
  %mixed = arith.select %mask, %upper, %lower : vector<3xi1>, vector<3xi16>
  %other = arith.cmpi ne, %mixed, %upper : vector<3xi16>
  return %transposed, %mixed, %other : vector<3x2xi16>, vector<3xi16>, vector<3xi1>
}
