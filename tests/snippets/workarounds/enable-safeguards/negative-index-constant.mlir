// mlirplay 1
// targets: wasm32
// expect result: 2147483647
// expect result: 4294967295

// Constants must give what variables give, with 32 bits.
func.func @unsigned() -> (index, i64) {
  %all_ones = arith.constant -1 : index
  %two = arith.constant 2 : index
  %half = arith.divui %all_ones, %two : index
  %extended = arith.index_castui %all_ones : index to i64
  return %half, %extended : index, i64
}
