// mlirplay 1
// arg: 1
// arg: 1
// expect status: miscompiled
// expect pass: transform-interpreter

// A schedule with a mistake: it pads K with 1.0 instead of 0.0. Right answer: all 5; it gives 8.
func.func @matmul(%a: tensor<4x5xf32>, %b: tensor<5x4xf32>) -> tensor<4x4xf32> {
  %c = arith.constant dense<0.0> : tensor<4x4xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x5xf32>, tensor<5x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %t, %l = transform.structured.tile_using_for %mm tile_sizes [0, 0, 4] : (!op) -> (!op, !op)
    %p, %pad, %copy = transform.structured.pad %t {padding_values = [1.0 : f32, 1.0 : f32, 0.0 : f32], padding_dimensions = [0, 1, 2], copy_back_op = "none"} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}
