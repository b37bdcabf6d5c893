// mlirplay 1
// caller: @exercise.c
// targets: all aarch64
// bare_pointers: true
// expect output:
// | @sum was called
// | 10
// | @sum was called
// | 3400

func.func @sum(%m: memref<4xi32>) -> i32 {
  vector.print str "@sum was called\n"
  %zero = arith.constant 0 : i32
  %sum = affine.for %i = 0 to 4
      iter_args(%so_far = %zero) -> i32 {
    %x = affine.load %m[%i] : memref<4xi32>
    %next = arith.addi %so_far, %x : i32
    affine.yield %next : i32
  }
  return %sum : i32
}
