func.func @sum(%values: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %count = memref.dim %values, %c0 : memref<?xi32>
  %sum = scf.for %i = %c0 to %count step %c1 iter_args(%so_far = %zero) -> i32 {
    %value = memref.load %values[%i] : memref<?xi32>
    %next = arith.addi %so_far, %value : i32
    scf.yield %next : i32
  }
  return %sum : i32
}
