// mlirplay 1
// targets: all
// arg: 0
// arg: 3
// expect result: [9, 9]
// expect result: [81, 81]

func.func @squares(%which: index, %x: i32) -> (tensor<2xi32>, tensor<2xi32>) {
  %t = tensor.from_elements %x, %x : tensor<2xi32>
  %chosen = scf.index_switch %which -> tensor<2xi32>
  case 0 {
    %product = arith.muli %t, %t : tensor<2xi32>
    scf.yield %product : tensor<2xi32>
  }
  default {
    %sum = arith.addi %t, %t : tensor<2xi32>
    scf.yield %sum : tensor<2xi32>
  }
  %again = linalg.mul ins(%chosen, %chosen : tensor<2xi32>, tensor<2xi32>) outs(%t : tensor<2xi32>) -> tensor<2xi32>
  return %chosen, %again : tensor<2xi32>, tensor<2xi32>
}
