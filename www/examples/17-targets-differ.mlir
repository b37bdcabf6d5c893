// mlirplay 1
// title: Where targets differ
// description: index has 32 bits on wasm32, so factorials overflow sooner there.
// arg: [5, 10, 12, 13, 15]
// targets: all aarch64
// expect result on wasm32: [120, 3628800, 479001600, 1932053504, 2004310016]
// expect result: [120, 3628800, 479001600, 6227020800, 1307674368000]

// index is as wide as a pointer: 32 bits on wasm32, and 64 on the other targets.
// The cells on which the targets disagree are marked.
func.func @factorials(%numbers: tensor<5xindex>) -> tensor<5xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %factorials = tensor.generate {
  ^bb0(%at: index):
    %n = tensor.extract %numbers[%at] : tensor<5xindex>
    %factorial = scf.for %i = %c0 to %n step %c1 iter_args(%product = %c1) -> index {
      %factor = arith.addi %i, %c1 : index
      %next = arith.muli %product, %factor : index
      scf.yield %next : index
    }
    tensor.yield %factorial : index
  } : tensor<5xindex>
  return %factorials : tensor<5xindex>
}
