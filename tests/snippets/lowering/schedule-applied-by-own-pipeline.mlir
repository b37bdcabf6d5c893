// mlirplay 1
// arg: [1, 2, 3]
// pipeline: --transform-interpreter
// finish: true
// expect result: [2, 4, 6]

// Finishing must not apply the schedule again: it would no longer find its one `linalg.add`.
func.func @twice(%t: tensor<3xi32>) -> tensor<3xi32> {
  %r = linalg.add ins(%t, %t : tensor<3xi32>, tensor<3xi32>) outs(%t : tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %all = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    %count = transform.num_associations %all : (!transform.any_op) -> !transform.param<i64>
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %count, %one : !transform.param<i64>
    %generic = transform.structured.generalize %all : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
