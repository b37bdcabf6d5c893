// mlirplay 1
// targets: all
// arg: [1, 2, 3]
// arg: [1, 2]
// expect status: crashed
// expect line: 2

func.func @add(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %r = arith.addf %a, %b : tensor<?xf32>
  return %r : tensor<?xf32>
}
