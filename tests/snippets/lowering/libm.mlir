// mlirplay 1
// targets: all
// arg: [1e-10, 0.5]
// expect result: [1e-10, 0.4054651081081644]
// expect result: [1.1283791670955126e-10, 0.5204998778130465]
// expect result: [1.00000000005e-10, 0.6487212707001282]

// The function's own name must not take the place of libm's.
func.func @log1p(%x: vector<2xf64>) -> (vector<2xf64>, vector<2xf64>, vector<2xf64>) {
  %log = math.log1p %x : vector<2xf64>
  %erf = math.erf %x : vector<2xf64>
  %exp = math.expm1 %x : vector<2xf64>
  return %log, %erf, %exp : vector<2xf64>, vector<2xf64>, vector<2xf64>
}
