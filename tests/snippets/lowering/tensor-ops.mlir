// mlirplay 1
// targets: all
// arg: [[1, 2], [3, 4]]
// expect result: [1, 2, 0, 3, 4, 0, 0, 1, 4]

func.func @assemble(%x: tensor<2x2xi32>) -> tensor<9xi32> {
  %zero = arith.constant 0 : i32
  %padded = tensor.pad %x low[0, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : i32
  } : tensor<2x2xi32> to tensor<2x3xi32>
  %counting = tensor.generate {
  ^bb0(%i: index, %j: index):
    %n = arith.index_cast %j : index to i32
    tensor.yield %n : i32
  } : tensor<1x3xi32>
  %squares = arith.muli %counting, %counting : tensor<1x3xi32>
  %stacked = tensor.concat dim(0) %padded, %squares : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<3x3xi32>
  %flat = tensor.collapse_shape %stacked [[0, 1]] : tensor<3x3xi32> into tensor<9xi32>
  return %flat : tensor<9xi32>
}
