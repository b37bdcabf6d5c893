// mlirplay 1
// targets: all
// arg: iota
// expect result: [2, 3, 6, 11]

func.func @square(%x: vector<4xf32>) -> vector<4xf32> {
  %r = llvm.intr.matrix.multiply %x, %x {lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32}
    : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  return %r : vector<4xf32>
}
