// mlirplay 1
// targets: all
// arg: 1.5
// expect output:
// | 1.5
// | 1.5

func.func private @printF32(f32)
func.func private @printNewline()
func.func @twice(%x: f32) {
  vector.print %x : f32
  call @printF32(%x) : (f32) -> ()
  call @printNewline() : () -> ()
  return
}
