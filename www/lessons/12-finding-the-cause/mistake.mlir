// mlirplay 1
// arg: [[1, 2], [3, 4]]
// expect status: crashed
// expect mentions: uninitialised

!rows = tensor<2x2xf32>
!sums = tensor<2xf32>

func.func @row_sums(%rows: !rows) -> !sums {
  %start = tensor.empty() : !sums
  %sums = linalg.reduce { arith.addf }
    ins(%rows : !rows) outs(%start : !sums) dimensions = [1]
  return %sums : !sums
}
