// mlirplay 1
// targets: all
// arg: [1, 2]
// expect verified: source
// expect diagnostics: none

func.func private @rtclock() -> f64
func.func private @printMemrefI32(memref<*xi32>)
func.func @where_and_when(%m: memref<2xi32>) -> (index, f64) {
  %any = memref.cast %m : memref<2xi32> to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  %address = memref.extract_aligned_pointer_as_index %m : memref<2xi32> -> index
  %now = call @rtclock() : () -> f64
  return %address, %now : index, f64
}
