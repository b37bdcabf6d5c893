// mlirplay 1
// targets: all
// arg: 3
// expect result: 192

func.func @double_past_100(%start: tensor<i32>) -> tensor<i32> {
  %r = tosa.while_loop (%x = %start) : (tensor<i32>) -> tensor<i32> {
    %limit = "tosa.const"() {values = dense<100> : tensor<i32>} : () -> tensor<i32>
    %more = tosa.greater %limit, %x : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %more : tensor<i1>
  } do {
  ^bb0(%x: tensor<i32>):
    %next = tosa.add %x, %x : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %next : tensor<i32>
  }
  return %r : tensor<i32>
}
