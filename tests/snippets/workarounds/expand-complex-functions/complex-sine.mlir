// mlirplay 1
// targets: all
// arg: (1e-20,1e-20)
// arg: (1,2)
// expect result: (1e-20,1e-20)
// expect result: (2.0327230070196656,-3.0518977991517997)

func.func @sines(%small: complex<f64>, %z: complex<f64>) -> (complex<f64>, complex<f64>) {
  %sine = complex.sin %small : complex<f64>
  %cosine = complex.cos %z : complex<f64>
  return %sine, %cosine : complex<f64>, complex<f64>
}
