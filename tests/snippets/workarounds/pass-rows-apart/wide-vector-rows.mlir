// mlirplay 1
// entry: f
// arg: -1
// arg: [[1, 2], [3, 4]]
// arg: [[[1, 2, 3]], [[4, 5, 6]]]
// targets: all
// opt_level: 0
// expect result: [3, 4]
// expect result: [4, 5, 6]
// expect result: -1

// Rows that RISC-V passes in memory, into the entry and on through a function value.
!wide = vector<2x2xi128>
!odd = vector<2x1x3xi24>
func.func @f(%x: i8, %wide: !wide, %odd: !odd) -> (vector<2xi128>, vector<3xi24>, i8) {
  %row = vector.extract %wide[1] : vector<2xi128> from !wide
  %last = func.constant @last : (!odd, i8) -> (vector<3xi24>, i8)
  %other, %same = func.call_indirect %last(%odd, %x) : (!odd, i8) -> (vector<3xi24>, i8)
  return %row, %other, %same : vector<2xi128>, vector<3xi24>, i8
}
func.func private @last(%odd: !odd, %x: i8) -> (vector<3xi24>, i8) {
  %row = vector.extract %odd[1, 0] : vector<3xi24> from !odd
  return %row, %x : vector<3xi24>, i8
}
