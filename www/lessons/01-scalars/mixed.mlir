// mlirplay 1
// arg: 3
// arg: 2.5
// arg: 10
// arg: 0.5
// targets: all aarch64
// views: convention
// expect result: 8.75

// (count × price + fee) × rate
func.func @bill(%count: i32, %price: f64,
                %fee: i64, %rate: f32) -> f64 {
  %n = arith.sitofp %count : i32 to f64
  %extra = arith.sitofp %fee : i64 to f64
  %share = arith.extf %rate : f32 to f64
  %goods = arith.mulf %n, %price : f64
  %sum = arith.addf %goods, %extra : f64
  %total = arith.mulf %sum, %share : f64
  return %total : f64
}
