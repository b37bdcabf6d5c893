// mlirplay 1
// targets: all
// arg: 3
// expect result: 3
// expect result: 7.5
// expect result: 6
// expect output: 9

// Each op rounds: 9 + 0.25 is 9 again in f8E4M3FN, and f6E2M3FN and f4E2M1FN saturate.
func.func @compute(%x: f32) -> (f32, f32, f32) {
  %quarter = arith.constant 0.25 : f8E4M3FN
  %eight = arith.truncf %x : f32 to f8E4M3FN
  %square = arith.mulf %eight, %eight : f8E4M3FN
  %sum = arith.addf %square, %quarter : f8E4M3FN
  vector.print %sum : f8E4M3FN
  %root = math.sqrt %sum : f8E4M3FN
  %six = arith.truncf %x : f32 to f6E2M3FN
  %six_square = arith.mulf %six, %six : f6E2M3FN
  %four = arith.truncf %x : f32 to f4E2M1FN
  %four_square = arith.mulf %four, %four : f4E2M1FN
  %a = arith.extf %root : f8E4M3FN to f32
  %b = arith.extf %six_square : f6E2M3FN to f32
  %c = arith.extf %four_square : f4E2M1FN to f32
  return %a, %b, %c : f32, f32, f32
}
