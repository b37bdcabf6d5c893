// What a spare compiles, links and loads while it waits. It is never called.
func.func @main(%x: f32) -> memref<2xf32> {
  %first = arith.constant 0 : index
  %buffer = memref.alloc() : memref<2xf32>
  %y = math.exp %x : f32
  vector.print %y : f32
  memref.store %y, %buffer[%first] : memref<2xf32>
  return %buffer : memref<2xf32>
}
