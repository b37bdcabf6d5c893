// mlirplay 1
// targets: all
// expect status: compile_error
// expect line: 2
// expect mentions: `toy` is no dialect

func.func @twice(%x: f32) -> f32 {
  %r = "toy.add"(%x, %x) : (f32, f32) -> f32 loc("toy.py":40:1)
  return %r : f32
}
