// mlirplay 1
// entry: add_bf16
// arg: 256
// arg: 1
// targets: all
// expect result: 256

// 16-bit floats travel in float registers and need runtime helpers.
func.func @add_bf16(%a: bf16, %b: bf16) -> bf16 {
  %r = arith.addf %a, %b : bf16
  return %r : bf16
}
