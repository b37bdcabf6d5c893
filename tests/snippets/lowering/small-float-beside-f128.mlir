// mlirplay 1
// targets: all
// arg: 1.5
// arg: 2
// expect result: 2.25
// expect result: 1.4142135623730951

func.func @both(%x: f32, %y: f64) -> (f32, f64) {
  %small = arith.truncf %x : f32 to f8E4M3B11FNUZ
  %square = arith.mulf %small, %small : f8E4M3B11FNUZ
  %a = arith.extf %square : f8E4M3B11FNUZ to f32
  %wide = arith.extf %y : f64 to f128
  %root = math.sqrt %wide : f128
  %b = arith.truncf %root : f128 to f64
  return %a, %b : f32, f64
}
