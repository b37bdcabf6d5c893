// mlirplay 1
// targets: all
// arg: (0,nan)
// arg: (2,1)
// expect result: (nan,nan)

// A base with one zero part is no zero.
func.func @power(%base: complex<f64>, %exponent: complex<f64>) -> complex<f64> {
  %r = complex.pow %base, %exponent : complex<f64>
  return %r : complex<f64>
}
