// mlirplay 1
// arg: {true, [1.5, -2], {-3, 7}, [4, 5]}
// targets: all
// expect result: -2
// expect result: 7
// expect result: [4, 5]
// expect verified: source

!record = !llvm.struct<(i1, array<2 x f64>, struct<(i8, i64)>, vector<2xi16>)>
func.func @pick(%r: !record) -> (f64, i64, vector<2xi16>) {
  %x = llvm.extractvalue %r[1, 1] : !record
  %n = llvm.extractvalue %r[2, 1] : !record
  %v = llvm.extractvalue %r[3] : !record
  return %x, %n, %v : f64, i64, vector<2xi16>
}
