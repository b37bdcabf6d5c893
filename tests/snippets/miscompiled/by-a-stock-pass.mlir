// mlirplay 1
// targets: all
// arg: [7, 8]
// pipeline: --cse --one-shot-bufferize=bufferize-function-boundaries --canonicalize
// finish: true
// expect status: miscompiled
// expect pass: one-shot-bufferize

// The fault that `keep-unwritten-elements` steers around in the automatic lowering.
func.func @patch(%v: vector<2xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<[[101, 102], [103, 104]]> : tensor<2x2xi32>
  %patched = vector.transfer_write %v, %t[%c0, %c0] : vector<2xi32>, tensor<2x2xi32>
  %r = tensor.extract %patched[%c1, %c1] : tensor<2x2xi32>
  return %r : i32
}
