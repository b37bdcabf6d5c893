// mlirplay 1
// arg: [[1.25, 2.5], [-0.75, 4]]
// targets: all aarch64
// views: convention callers
// expect result: [[1, 2], [-1, 4]]
// expect result: [[2, 3], [-0, 4]]

!matrix = tensor<2x2xf32>

// The whole numbers below and above each element.
func.func @split(%x: !matrix) -> (!matrix, !matrix) {
  %low = math.floor %x : !matrix
  %high = math.ceil %x : !matrix
  return %low, %high : !matrix, !matrix
}
