// mlirplay 1
// targets: all
// arg: -1e-200
// arg: 1e-200
// arg: 0
// expect result: -1

// The exact result is negative, so it rounds to -0.
func.func @sign(%x: f64, %y: f64, %z: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  %zero = math.fma %x, %y, %z : f64
  %sign = math.copysign %one, %zero : f64
  return %sign : f64
}
