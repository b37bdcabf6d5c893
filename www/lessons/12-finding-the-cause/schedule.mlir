// mlirplay 1
// arg: [1, 2, 3]
// views: stages
// expect status: miscompiled
// expect pass: transform-interpreter

!v = tensor<3xf32>
!op = !transform.any_op

func.func @squares(%v: !v) -> tensor<f32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %r = linalg.dot ins(%v, %v : !v, !v)
    outs(%zero : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %dot = transform.structured.match ops{["linalg.dot"]}
      in %root : (!op) -> !op
    %padded:3 = transform.structured.pad %dot
      pad_to_multiple_of [4] {
        padding_values = [1.0 : f32, 1.0 : f32, 0.0 : f32],
        padding_dimensions = [0], copy_back_op = "none"
      } : (!op) -> (!op, !op, !op)
    transform.yield
  }
}
