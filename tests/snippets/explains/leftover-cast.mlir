// mlirplay 1
// targets: x86_64
// pipeline: --convert-func-to-llvm --convert-arith-to-llvm=index-bitwidth=32 --reconcile-unrealized-casts
// expect status: compile_error
// expect mentions: index-bitwidth

func.func @twice(%i: index) -> index {
  %r = arith.addi %i, %i : index
  return %r : index
}
