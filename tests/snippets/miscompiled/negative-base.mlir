// mlirplay 1
// arg: -2
// arg: 4
// pipeline: --symbol-dce --math-expand-ops --cse
// finish: true
// expect status: miscompiled
// expect pass: math-expand-ops

func.func @f(%base: f32, %exponent: f32) -> f32 {
  %r = math.powf %base, %exponent : f32
  return %r : f32
}
