// mlirplay 1
// entry: caller
// arg: [1, 2, 3, 4, 5, 100, 100, 100]
// targets: all aarch64
// bare_pointers: true
// expect result: 15
// expect result: 215

!numbers = memref<?xi32>

func.func @sum(%m: !numbers, %count: index) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %length = memref.dim %m, %c0 : !numbers
  %sum = affine.for %i = 0 to %length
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
