// mlirplay 1
// targets: x86_64 riscv64
// pipeline: --finalize-memref-to-llvm=index-bitwidth=32 --convert-func-to-llvm=index-bitwidth=32 --reconcile-unrealized-casts
// arg: [4, -5, 6]
// arg: 1
// expect result: -5

func.func @at(%m: memref<?xindex>, %i: index) -> index {
  %v = memref.load %m[%i] : memref<?xindex>
  return %v : index
}
