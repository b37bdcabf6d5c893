// mlirplay 1
// arg: [[1, 1], [100, 100]]
// expect result: [[0.5, 0.5], [nan, nan]]

!rows = tensor<2x2xf32>
!sums = tensor<2xf32>

func.func @softmax(%scores: !rows) -> !rows {
  %grown = math.exp %scores : !rows
  %zeros = arith.constant dense<0.0> : !sums
  %sums = linalg.reduce { arith.addf }
    ins(%grown : !rows) outs(%zeros : !sums) dimensions = [1]
  %spread = linalg.broadcast
    ins(%sums : !sums) outs(%scores : !rows) dimensions = [1]
  %shares = arith.divf %grown, %spread : !rows
  return %shares : !rows
}
