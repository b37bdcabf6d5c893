// mlirplay 1
// targets: all
// arg: -0.30078125
// arg: 2.5
// arg: -1e-30
// expect result: -0.75390625

func.func @fma(%x: bf16, %y: bf16, %z: bf16) -> bf16 {
  %r = math.fma %x, %y, %z : bf16
  return %r : bf16
}
