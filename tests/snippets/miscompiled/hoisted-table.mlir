// mlirplay 1
// arg: 1
// pipeline: --symbol-dce --sparsification-and-bufferization --cse
// finish: true
// expect status: miscompiled
// expect pass: sparsification-and-bufferization

// Each iteration starts from a fresh table, reads one entry, and overwrites it.
func.func @f(%a: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %big = arith.constant 100 : i32
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%sum = %zero) -> i32 {
    %table = tensor.from_elements %a, %a : tensor<2xi32>
    %k = arith.remui %i, %c2 : index
    %k2 = arith.subi %c1, %k : index
    %x = tensor.extract %table[%k] : tensor<2xi32>
    %changed = tensor.insert %big into %table[%k] : tensor<2xi32>
    %y = tensor.extract %changed[%k2] : tensor<2xi32>
    %s = arith.addi %x, %y : i32
    %t = arith.addi %sum, %s : i32
    scf.yield %t : i32
  }
  return %r : i32
}
