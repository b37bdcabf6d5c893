// mlirplay 1
// arg: [1, 2, 3, 4]
// arg: [10, 20, 30, 40]
// targets: all aarch64
// bare_pointers: true
// views: convention
// expect argument 1: [11, 22, 33, 44]

!four = memref<4xf32>

// In C: void accumulate(float *x, float *sum);
func.func @accumulate(%x: !four, %sum: !four) {
  linalg.add ins(%x, %sum : !four, !four) outs(%sum : !four)
  return
}
