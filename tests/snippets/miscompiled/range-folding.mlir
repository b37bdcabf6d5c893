// mlirplay 1
// arg: -2
// pipeline: --symbol-dce --scf-for-loop-range-folding --cse
// finish: true
// expect status: miscompiled
// expect pass: scf-for-loop-range-folding

// Sums i * scale for i from 1 to 4.
func.func @f(%scale: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %r = scf.for %i = %c1 to %c5 step %c1 iter_args(%sum = %c0) -> index {
    %term = arith.muli %i, %scale : index
    %s = arith.addi %sum, %term : index
    scf.yield %s : index
  }
  return %r : index
}
