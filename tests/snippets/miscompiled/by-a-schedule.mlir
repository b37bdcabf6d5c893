// mlirplay 1
// targets: all
// arg: [1, 2, 3]
// expect status: miscompiled
// expect pass: transform-interpreter

// The padding is added to the sum.
func.func @sum(%t: tensor<3xi32>) -> tensor<i32> {
  %zero = arith.constant dense<0> : tensor<i32>
  %r = linalg.reduce { arith.addi } ins(%t : tensor<3xi32>) outs(%zero : tensor<i32>) dimensions = [0]
  return %r : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.reduce"]} in %root : (!transform.any_op) -> !transform.any_op
    %padded, %pad, %copy = transform.structured.pad %op pad_to_multiple_of [4]
      {padding_values = [5 : i32, 0 : i32], padding_dimensions = [0], copy_back_op = "none"}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
