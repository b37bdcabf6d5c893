// mlirplay 1
// targets: all
// expect result: 0
// expect result: 3.141592653589793

// Constants must give what variables give.
func.func @angles() -> (f64, f64) {
  %zero = arith.constant 0.0 : f64
  %minus_zero = arith.constant -0.0 : f64
  %ahead = math.atan2 %zero, %zero : f64
  %behind = math.atan2 %zero, %minus_zero : f64
  return %ahead, %behind : f64, f64
}
