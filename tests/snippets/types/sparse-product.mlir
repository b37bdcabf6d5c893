// mlirplay 1
// arg: [[0, 2, 0], [3, 0, 4]]
// arg: [1, 10, 100]
// arg: [0, 0]
// targets: all
// expect result: [20, 403]
// expect verified: lowered

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @product(%m: tensor<?x?xf64, #csr>, %x: tensor<?xf64>, %y: tensor<?xf64>) -> tensor<?xf64> {
  %r = linalg.matvec ins(%m, %x : tensor<?x?xf64, #csr>, tensor<?xf64>) outs(%y : tensor<?xf64>) -> tensor<?xf64>
  return %r : tensor<?xf64>
}
