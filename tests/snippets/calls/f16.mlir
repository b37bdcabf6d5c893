// mlirplay 1
// entry: add_f16
// arg: 1.5
// arg: 2.25
// targets: all
// expect result: 3.75

// 16-bit floats travel in float registers and need runtime helpers.
func.func @add_f16(%a: f16, %b: f16) -> f16 {
  %r = arith.addf %a, %b : f16
  return %r : f16
}
