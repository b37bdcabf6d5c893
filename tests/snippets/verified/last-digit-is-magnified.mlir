// mlirplay 1
// targets: all
// arg: 0.7
// expect verified: source
// expect diagnostics: none

func.func @almost_zero(%x: f32) -> f32 {
  %e = math.exp %x : f32
  %back = math.log %e : f32
  %r = arith.subf %back, %x : f32
  return %r : f32
}
