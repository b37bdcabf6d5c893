// mlirplay 1
// targets: all
// arg: 3
// arg: [0, 5, 0]
// expect result: 18
// expect result: 1

#sparse = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
// Each iteration overwrites a new tensor, which must not be the last one's.
func.func @sum(%x: i64, %dense: tensor<3xf64>) -> (i64, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i64
  %sparse = sparse_tensor.convert %dense : tensor<3xf64> to tensor<3xf64, #sparse>
  %entries = sparse_tensor.number_of_entries %sparse : tensor<3xf64, #sparse>
  %total = scf.for %i = %c0 to %c3 step %c1 iter_args(%so_far = %zero) -> i64 {
    %fresh = tensor.from_elements %x, %x, %x : tensor<3xi64>
    %holed = tensor.insert %zero into %fresh[%i] : tensor<3xi64>
    %next = scf.for %j = %c0 to %c3 step %c1 iter_args(%inner = %so_far) -> i64 {
      %element = tensor.extract %holed[%j] : tensor<3xi64>
      %more = arith.addi %inner, %element : i64
      scf.yield %more : i64
    }
    scf.yield %next : i64
  }
  return %total, %entries : i64, index
}
