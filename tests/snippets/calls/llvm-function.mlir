// mlirplay 1
// arg: -7
// arg: 0.5
// targets: all
// expect result: -3.5

llvm.func @scale(%n: i16, %by: f64) -> f64 {
  %x = llvm.sitofp %n : i16 to f64
  %product = llvm.fmul %x, %by : f64
  llvm.return %product : f64
}
