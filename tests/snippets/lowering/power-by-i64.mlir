// mlirplay 1
// targets: all
// arg: 2
// arg: -2
// expect result: 0.25

func.func @power(%x: f64, %n: i64) -> f64 {
  %r = math.fpowi %x, %n : f64, i64
  return %r : f64
}
