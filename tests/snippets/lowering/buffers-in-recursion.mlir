// mlirplay 1
// targets: all
// arg: 10
// expect result: [55]

func.func @fibonacci(%n: i32) -> tensor<1xi32> {
  %one = arith.constant 1 : i32
  %is_small = arith.cmpi sle, %n, %one : i32
  %r = scf.if %is_small -> tensor<1xi32> {
    %t = tensor.from_elements %n : tensor<1xi32>
    scf.yield %t : tensor<1xi32>
  } else {
    %less = arith.subi %n, %one : i32
    %least = arith.subi %less, %one : i32
    %a = func.call @fibonacci(%less) : (i32) -> tensor<1xi32>
    %b = func.call @fibonacci(%least) : (i32) -> tensor<1xi32>
    %sum = arith.addi %a, %b : tensor<1xi32>
    scf.yield %sum : tensor<1xi32>
  }
  return %r : tensor<1xi32>
}
