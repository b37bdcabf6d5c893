// mlirplay 1
// targets: all
// arg: [1, 2, 3, 4]
// arg: [1, 0, 1, 1]
// arg: [1, 1, 0, 1]
// expect result: [1, 9, 9, 4]

func.func @read(%m: memref<4xi32>, %inner: vector<4xi1>, %outer: vector<4xi1>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 9 : i32
  %r = vector.mask %outer {
    vector.transfer_read %m[%c0], %pad, %inner {in_bounds = [true]} : memref<4xi32>, vector<4xi32>
  } : vector<4xi1> -> vector<4xi32>
  return %r : vector<4xi32>
}
