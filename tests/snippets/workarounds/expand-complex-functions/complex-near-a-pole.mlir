// mlirplay 1
// targets: all
// arg: (0,0)
// arg: (2,1)
// arg: (-1,1e-20)
// arg: (0,100)
// expect result: (0,0)
// expect result: (-46.051701859880914,1.5707963267948966)
// expect result: (inf,-0)

!z = complex<f32>

func.func @poles(%zero: !z, %exponent: !z, %almost_minus_one: !z, %high: !z) -> (!z, !z, !z) {
  %power = complex.pow %zero, %exponent : !z
  %logarithm = complex.log1p %almost_minus_one : !z
  %cosine = complex.cos %high : !z
  return %power, %logarithm, %cosine : !z, !z, !z
}
