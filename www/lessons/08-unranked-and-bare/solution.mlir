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

// The rest checks your answer. Leave it as it is.

func.func @caller(%m: !numbers) -> (i32, i32) {
  %c5 = arith.constant 5 : index
  %c7 = arith.constant 7 : index
  %five = call @sum(%m, %c5) : (!numbers, index) -> i32
  %seven = call @sum(%m, %c7) : (!numbers, index) -> i32
  return %five, %seven : i32, i32
}
