// mlirplay 1
// targets: all
// expect diagnostics: none

func.func private @rtclock() -> f64
func.func @now() -> f64 {
  %m = memref.alloc() : memref<i32>
  %unused = memref.load %m[] : memref<i32>
  %now = call @rtclock() : () -> f64
  return %now : f64
}
