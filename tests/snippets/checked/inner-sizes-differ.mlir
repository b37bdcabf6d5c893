// mlirplay 1
// targets: all
// arg: [[1, 2, 3]]
// arg: [[1], [2]]
// arg: [[0]]
// expect status: crashed
// expect line: "linalg.matmul"
// expect mentions: size

func.func @product(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
