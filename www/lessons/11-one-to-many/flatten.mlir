// mlirplay 1
// arg: [10, 20, 30]
// targets: x86_64
// pipeline: --convert-func-to-llvm
// finish: true
// views: stages
// expect result: 20

// Select the step convert-func-to-llvm. One parameter
// becomes five, and a cast groups them for the load.
func.func @second(%m: memref<?xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %x = memref.load %m[%c1] : memref<?xi32>
  return %x : i32
}
