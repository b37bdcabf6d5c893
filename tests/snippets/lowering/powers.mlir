// mlirplay 1
// targets: all
// arg: 3
// arg: 2.5
// expect result: 27
// expect result: 15.625
// expect result: 15.625
// expect result: 2

func.func @compute(%n: i32, %x: f32) -> (i32, f32, f32, f32) {
  %one = arith.constant 1.0 : f32
  %two = arith.constant 2.0 : f32
  %wide = arith.extsi %n : i32 to i64
  %integer = math.ipowi %n, %n : i32
  %float = math.fpowi %x, %n : f32, i32
  %by_wide = math.fpowi %x, %wide : f32, i64
  %clamped = math.clampf %x to [%one, %two] : f32
  return %integer, %float, %by_wide, %clamped : i32, f32, f32, f32
}
