// mlirplay 1
// targets: all
// arg: iota
// expect result: 15
// expect verified: source

func.func @sum(%m: memref<2x3xi32>) -> i32 {
  %r = affine.parallel (%i, %j) = (0, 0) to (2, 3) reduce ("addi") -> i32 {
    %x = affine.load %m[%i, %j] : memref<2x3xi32>
    affine.yield %x : i32
  }
  return %r : i32
}
