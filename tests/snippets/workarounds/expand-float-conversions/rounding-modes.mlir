// mlirplay 1
// targets: all
// arg: -0.1
// expect result: -0.099999994
// expect result: 4
// tolerance: 0

func.func @round(%x: f64) -> (f32, f32) {
  %up = arith.truncf %x upward : f64 to f32
  %factor = arith.constant -35.0 : f64
  %product = arith.mulf %x, %factor : f64
  %single = arith.truncf %product : f64 to f32
  %scale = arith.truncf %single : f32 to f8E8M0FNU
  %power = arith.extf %scale : f8E8M0FNU to f32
  return %up, %power : f32, f32
}
