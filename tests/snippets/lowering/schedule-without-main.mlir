// mlirplay 1
// targets: all
// expect result: 1
// expect mentions: __transform_main

func.func @one() -> i32 {
  %one = arith.constant 1 : i32
  return %one : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @helper(%root: !transform.any_op {transform.readonly}) {
    transform.yield
  }
}
