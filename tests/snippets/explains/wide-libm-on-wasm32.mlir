// mlirplay 1
// targets: all
// arg: 1e-20
// expect result: 1e-20
// expect status on wasm32: unsupported
// expect mentions on wasm32: digits of an f64

func.func @growth(%x: f64) -> f64 {
  %wide = arith.extf %x : f64 to f128
  %one = arith.constant 1.0 : f128
  %power = math.exp %wide : f128
  %difference = arith.subf %power, %one : f128
  %r = arith.truncf %difference : f128 to f64
  return %r : f64
}
