// mlirplay 1
// targets: all
// arg: 11
// arg: 3
// arg: iota
// expect result: 19
// expect result: 19
// expect result: 19

// n + (n floordiv q * q - 1), as one map, as a difference, and as two maps that a view's offset would merge.
func.func @sums(%n: index, %q: index, %m: memref<32xi32>) -> (index, index, i32) {
  %a = affine.apply affine_map<(n)[q] -> (n + ((n floordiv q) * q - 1))>(%n)[%q]
  %b = affine.apply affine_map<(n) -> (n - (-((n floordiv 3) * 3 - 1)))>(%n)
  %part = affine.apply affine_map<()[n] -> ((n floordiv 3) * 3 - 1)>()[%n]
  %offset = affine.apply affine_map<()[n, part] -> (n + part)>()[%n, %part]
  %view = memref.subview %m[%offset] [1] [1] : memref<32xi32> to memref<1xi32, strided<[1], offset: ?>>
  %c0 = arith.constant 0 : index
  %c = memref.load %view[%c0] : memref<1xi32, strided<[1], offset: ?>>
  return %a, %b, %c : index, index, i32
}
