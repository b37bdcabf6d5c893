// mlirplay 1
// arg: 2.5
// arg: 7
// targets: all
// expect result: 6.25
// expect result: 7
// expect argument 1: 7

// Rank 0 has an offset but no sizes, and a lone number makes an unranked memref of that rank.
func.func @f(%t: tensor<f64>, %u: memref<*xi8>) -> (tensor<f64>, i8) {
  %square = arith.mulf %t, %t : tensor<f64>
  %m = memref.cast %u : memref<*xi8> to memref<i8>
  %x = memref.load %m[] : memref<i8>
  return %square, %x : tensor<f64>, i8
}
