// mlirplay 1
// targets: all
// arg: 1
// expect result: 3.718281828459045

// LLVM turns math.exp into a call to `exp`, which must be libm's.
func.func @exp(%x: f64) -> f64 {
  %e = math.exp %x : f64
  %r = arith.addf %e, %x : f64
  return %r : f64
}
