// mlirplay 1
// targets: all
// expect output:
// | ( -9223372036854775808, 7 )
// | ( 1, 0 )
// | 12
// | ( ( 0.1, 1e+10, -0 ), ( inf, nan, 1.4013e-45 ) )
// | 1.23457e+08
// | ( 65504, 5.96046e-08, -1.5 )
// | ( 3.14062, -1.00026e+30 )
// | text

// Each number as upstream's `printI64`, `printU64`, `printF16` and the rest word it.
func.func @main() {
  %signed = arith.constant dense<[-9223372036854775808, 7]> : vector<2xi64>
  %bits = arith.constant dense<[true, false]> : vector<2xi1>
  %index = arith.constant 12 : index
  %floats = arith.constant dense<[[0.1, 1.0e10, -0.0], [0x7F800000, 0x7FC00000, 1.0e-45]]> : vector<2x3xf32>
  %double = arith.constant 123456789.125 : f64
  %halves = arith.constant dense<[65504.0, 6.0e-8, -1.5]> : vector<3xf16>
  %brains = arith.constant dense<[3.140625, -1.0e30]> : vector<2xbf16>
  vector.print %signed : vector<2xi64>
  vector.print %bits : vector<2xi1>
  vector.print %index : index
  vector.print %floats : vector<2x3xf32>
  vector.print %double : f64
  vector.print %halves : vector<3xf16>
  vector.print %brains : vector<2xbf16>
  vector.print str "text\n"
  return
}
