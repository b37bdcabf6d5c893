// mlirplay 1
// arg: [0]
// arg: 0
// pipeline: --symbol-dce --affine-loop-invariant-code-motion --cse
// finish: true
// expect status: miscompiled
// expect pass: affine-loop-invariant-code-motion

// Raises a flag if the loop has any iteration.
func.func @f(%flag: memref<1xi32>, %n: index) {
  %raised = arith.constant 1 : i32
  affine.for %i = 0 to %n {
    affine.store %raised, %flag[0] : memref<1xi32>
  }
  return
}
