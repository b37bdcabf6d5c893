// mlirplay 1
// targets: all
// arg: iota
// arg: 3
// arg: 0
// expect status: crashed
// expect line: 3
// expect mentions: bounds

func.func @read(%m: memref<6xf32>, %i: index, %pad: f32) -> (vector<4xf32>, vector<4xf32>) {
  %padded = vector.transfer_read %m[%i], %pad : memref<6xf32>, vector<4xf32>
  %past_the_end = vector.load %m[%i] : memref<6xf32>, vector<4xf32>
  return %padded, %past_the_end : vector<4xf32>, vector<4xf32>
}
