// mlirplay 1
// targets: all
// arg: [1.7, -1.7, 2.5, 3.5]
// expect result: [1, -1, 2, 3]
// expect result: [1, -1, 2, 3]
// expect result: [1, -1, 2, 3]
// expect result: [1, -2, 2, 3]
// expect result: [2, -2, 2, 4]
// expect output: größe

// QEMU 7.2 aborts on the instructions that LLVM chooses for the first three.
func.func @round(%x: vector<4xf32>) -> (vector<4xi32>, vector<4xi64>, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
  %same = arith.fptosi %x : vector<4xf32> to vector<4xi32>
  %wider = arith.fptosi %x : vector<4xf32> to vector<4xi64>
  %whole = math.trunc %x : vector<4xf32>
  %floor = math.floor %x : vector<4xf32>
  %even = math.roundeven %x : vector<4xf32>
  vector.print str "größe\n"
  return %same, %wider, %whole, %floor, %even : vector<4xi32>, vector<4xi64>, vector<4xf32>, vector<4xf32>, vector<4xf32>
}
