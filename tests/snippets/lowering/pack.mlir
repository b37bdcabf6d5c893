// mlirplay 1
// targets: all
// arg: iota
// expect result: [[[[0, 1], [3, 4]], [[2, -1], [5, -1]]]]
// expect result: [[0, 1, 2], [3, 4, 5]]

func.func @there_and_back(%x: tensor<2x3xi32>) -> (tensor<1x2x2x2xi32>, tensor<2x3xi32>) {
  %pad = arith.constant -1 : i32
  %tiles = tensor.empty() : tensor<1x2x2x2xi32>
  %packed = linalg.pack %x padding_value(%pad : i32) inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %tiles
    : tensor<2x3xi32> -> tensor<1x2x2x2xi32>
  %rows = tensor.empty() : tensor<2x3xi32>
  %unpacked = linalg.unpack %packed inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %rows
    : tensor<1x2x2x2xi32> -> tensor<2x3xi32>
  return %packed, %unpacked : tensor<1x2x2x2xi32>, tensor<2x3xi32>
}
