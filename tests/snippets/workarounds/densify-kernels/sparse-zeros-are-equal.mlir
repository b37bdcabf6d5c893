// mlirplay 1
// targets: all
// arg: [0, 2, 0, 1]
// arg: [0, 2, 3, 0]
// expect result: [true, true, false, false]
// expect result: [true, true, true, false]

#sparse = #sparse_tensor.encoding<{map = (d) -> (d : compressed)}>
#same = affine_map<(i) -> (i)>
#each = {indexing_maps = [#same, #same, #same], iterator_types = ["parallel"]}
!sparse = tensor<4xf32, #sparse>

func.func @compare(%left: tensor<4xf32>, %right: tensor<4xf32>) -> (tensor<4xi1>, tensor<4xi1>) {
  %a = sparse_tensor.convert %left : tensor<4xf32> to !sparse
  %b = sparse_tensor.convert %right : tensor<4xf32> to !sparse
  %dense = tensor.empty() : tensor<4xi1>
  %equal = linalg.generic #each ins(%a, %b : !sparse, !sparse) outs(%dense : tensor<4xi1>) {
  ^bb0(%x: f32, %y: f32, %old: i1):
    %r = arith.cmpf oeq, %x, %y : f32
    linalg.yield %r : i1
  } -> tensor<4xi1>
  %empty = tensor.empty() : tensor<4xi1, #sparse>
  %stored = linalg.generic #each ins(%a, %b : !sparse, !sparse) outs(%empty : tensor<4xi1, #sparse>) {
  ^bb0(%x: f32, %y: f32, %old: i1):
    %r = arith.cmpf ole, %x, %y : f32
    linalg.yield %r : i1
  } -> tensor<4xi1, #sparse>
  %at_most = sparse_tensor.convert %stored : tensor<4xi1, #sparse> to tensor<4xi1>
  return %equal, %at_most : tensor<4xi1>, tensor<4xi1>
}
