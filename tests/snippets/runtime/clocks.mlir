// mlirplay 1
// targets: all
// expect output:
// | 1
// | 1

// Both clocks count from 1970.
func.func private @rtclock() -> f64
func.func private @nanoTime() -> i64 attributes {llvm.emit_c_interface}

func.func @main() {
  %year_2001 = arith.constant 1.0e9 : f64
  %year_2001_ns = arith.constant 1000000000000000000 : i64
  %seconds = call @rtclock() : () -> f64
  %nanoseconds = call @nanoTime() : () -> i64
  %later = arith.cmpf ogt, %seconds, %year_2001 : f64
  %later_ns = arith.cmpi sgt, %nanoseconds, %year_2001_ns : i64
  vector.print %later : i1
  vector.print %later_ns : i1
  return
}
