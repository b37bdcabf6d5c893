// mlirplay 1
// targets: all
// pipeline: mlir-opt %s -test-transform-dialect-erase-schedule -test-lower-to-llvm | mlir-runner -e main
// arg: iota
// expect output: ( 1, 2, 3 )

func.func @main(%m: memref<4xindex>) {
  %c1 = arith.constant 1 : index
  %v = vector.transfer_read %m[%c1], %c1 : memref<4xindex>, vector<3xindex>
  vector.print %v : vector<3xindex>
  return
}
