// mlirplay 1
// targets: all
// arg: 1
// arg: 2
// expect result: 3

func.func @maximum(%x: f64, %y: f64) -> f64 {
  %a = arith.extf %x : f64 to f128
  %b = arith.extf %y : f64 to f128
  %sum = arith.addf %a, %b : f128
  %larger = arith.maximumf %a, %sum : f128
  %r = arith.truncf %larger : f128 to f64
  return %r : f64
}
