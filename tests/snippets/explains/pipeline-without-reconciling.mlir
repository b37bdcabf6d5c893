// mlirplay 1
// targets: x86_64
// pipeline: convert-vector-to-llvm,convert-to-llvm
// expect status: compile_error
// expect mentions: reconcile-unrealized-casts

func.func @flip(%m: vector<2x2xf32>) -> vector<2x2xf32> {
  %flipped = vector.transpose %m, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
  return %flipped : vector<2x2xf32>
}
