// mlirplay 1
// targets: all
// arg: 1.5
// expect result: 6

func.func @times_four(%x: f32) -> f32 {
  %four = arith.constant 4.0 : f8E8M0FNU
  %small = arith.truncf %x : f32 to f4E2M1FN
  %r = arith.scaling_extf %small, %four : f4E2M1FN, f8E8M0FNU to f32
  return %r : f32
}
