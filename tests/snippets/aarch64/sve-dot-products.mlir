// mlirplay 1
// targets: aarch64
// vlen: 512
// arg: 3
// arg: -5
// expect result: -960

// 512 bits hold 64 products.
func.func @dots(%x: i8, %y: i8) -> i32 {
  %zeros = arith.constant dense<0> : vector<[4]xi32>
  %xs = vector.broadcast %x : i8 to vector<[16]xi8>
  %ys = vector.broadcast %y : i8 to vector<[16]xi8>
  %sums = arm_sve.sdot %zeros, %xs, %ys : vector<[16]xi8> to vector<[4]xi32>
  %r = vector.reduction <add>, %sums : vector<[4]xi32> into i32
  return %r : i32
}
