!numbers = memref<8xi32>

func.func @sum(%m: !numbers, %count: index) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = affine.for %i = 0 to %count
      iter_args(%so_far = %zero) -> i32 {
    %x = affine.load %m[%i] : !numbers
    %next = arith.addi %so_far, %x : i32
    affine.yield %next : i32
  }
  return %sum : i32
}
