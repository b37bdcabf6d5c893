// mlirplay 1
// targets: all
// arg: 7
// arg: 1e20
// expect result: 0.7168146928204138
// expect result: 0
// expect result: inf

func.func @identities(%angle: f64, %large: f64) -> (f64, f64, f64) {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %turn = complex.create %zero, %angle : complex<f64>
  %power = complex.exp %turn : complex<f64>
  %back = complex.log %power : complex<f64>
  %principal = complex.im %back : complex<f64>

  %offset = complex.create %large, %large : complex<f64>
  %sum = complex.add %turn, %offset : complex<f64>
  %rest = complex.sub %sum, %offset : complex<f64>
  %absorbed = complex.im %rest : complex<f64>

  %negated = complex.neg %turn : complex<f64>
  %nothing = complex.constant [0.0, 0.0] : complex<f64>
  %same = complex.add %negated, %nothing : complex<f64>
  %positive_zero = complex.re %same : complex<f64>
  %sign = arith.divf %one, %positive_zero : f64
  return %principal, %absorbed, %sign : f64, f64, f64
}
