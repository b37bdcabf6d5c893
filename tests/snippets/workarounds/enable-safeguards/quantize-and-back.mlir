// mlirplay 1
// targets: all
// arg: 1000
// expect result: 254

!q = !quant.uniform<i8:f32, 2.0>
func.func @round_trip(%x: f32) -> f32 {
  %limit = arith.constant 254.5 : f32
  %within = arith.minimumf %x, %limit : f32
  %q = quant.qcast %within : f32 to !q
  %r = quant.dcast %q : !q to f32
  return %r : f32
}
