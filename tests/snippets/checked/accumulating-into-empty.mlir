// mlirplay 1
// targets: all
// expect status: crashed
// expect line: 3
// expect mentions: uninitialised

func.func @sum(%x: tensor<2x2xi32>) -> tensor<2xi32> {
  %empty = tensor.empty() : tensor<2xi32>
  %r = linalg.reduce { arith.addi } ins(%x : tensor<2x2xi32>) outs(%empty : tensor<2xi32>) dimensions = [1]
  return %r : tensor<2xi32>
}
