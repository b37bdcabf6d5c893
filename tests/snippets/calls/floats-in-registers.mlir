// mlirplay 1
// arg: 3
// arg: 4
// targets: all
// expect result: 12

// Floats travel in float registers on RISC-V too.
func.func @area(%w: f32, %h: f32) -> f32 {
  %r = arith.mulf %w, %h : f32
  return %r : f32
}
