// mlirplay 1
// targets: wasm32
// expect result: 31
// expect result: 32
// expect result: 32

// Constants must give what variables give, with 32 bits.
func.func @count() -> (index, index, index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %all_ones = arith.constant -1 : index
  %leading = math.ctlz %one : index
  %trailing = math.cttz %zero : index
  %set = math.ctpop %all_ones : index
  return %leading, %trailing, %set : index, index, index
}
