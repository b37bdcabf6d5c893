// mlirplay 1
// targets: all
// arg: [1, 1]
// arg: [3, 16]
// expect status: crashed
// expect line: "arith.shrui"
// expect mentions: 16
// expect mentions: left in %m

func.func @shift(%m: memref<2xi16>, %by: vector<2xi16>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<2xi16>, vector<2xi16>
  %r = arith.shrui %v, %by : vector<2xi16>
  vector.store %r, %m[%c0] : memref<2xi16>, vector<2xi16>
  return
}
