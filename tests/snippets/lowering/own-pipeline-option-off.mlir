// mlirplay 1
// targets: all
// pipeline: --convert-func-to-llvm=use-bare-ptr-memref-call-conv=False --convert-to-llvm
// arg: [1, 2]
// expect result: [1, 2]

func.func @same(%m: memref<2xi32>) -> memref<2xi32> {
  return %m : memref<2xi32>
}
