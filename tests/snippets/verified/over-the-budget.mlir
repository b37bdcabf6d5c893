// mlirplay 1
// targets: all
// arg: 7000000
// expect result: 7000000
// expect verified: checks
// expect diagnostics: none

func.func @count(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> index {
    %next = arith.addi %sum, %c1 : index
    scf.yield %next : index
  }
  return %r : index
}
