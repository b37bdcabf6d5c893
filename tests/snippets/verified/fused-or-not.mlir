// mlirplay 1
// targets: all
// arg: 1.0000001
// arg: -1.0000002
// expect verified: source
// expect diagnostics: none

func.func @residue(%x: f32, %c: f32) -> f32 {
  %square = arith.mulf %x, %x fastmath<contract> : f32
  %r = arith.addf %square, %c fastmath<contract> : f32
  return %r : f32
}
