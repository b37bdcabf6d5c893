// mlirplay 1
// title: Tiled matmul
// description: A transform schedule in the file tiles the product and vectorizes each tile.
// arg: iota
// arg: iota
// targets: all
// expect result:
// | [[19840, 19960, 20080, 20200, 20320, 20440, 20560, 20680, 20800, 20920, 21040, 21160, 21280, 21400, 21520, 21640],
// |  [50560, 50936, 51312, 51688, 52064, 52440, 52816, 53192, 53568, 53944, 54320, 54696, 55072, 55448, 55824, 56200],
// |  [81280, 81912, 82544, 83176, 83808, 84440, 85072, 85704, 86336, 86968, 87600, 88232, 88864, 89496, 90128, 90760],
// |  [112000, 112888, 113776, 114664, 115552, 116440, 117328, 118216, 119104, 119992, 120880, 121768, 122656, 123544, 124432, 125320],
// |  [142720, 143864, 145008, 146152, 147296, 148440, 149584, 150728, 151872, 153016, 154160, 155304, 156448, 157592, 158736, 159880],
// |  [173440, 174840, 176240, 177640, 179040, 180440, 181840, 183240, 184640, 186040, 187440, 188840, 190240, 191640, 193040, 194440],
// |  [204160, 205816, 207472, 209128, 210784, 212440, 214096, 215752, 217408, 219064, 220720, 222376, 224032, 225688, 227344, 229000],
// |  [234880, 236792, 238704, 240616, 242528, 244440, 246352, 248264, 250176, 252088, 254000, 255912, 257824, 259736, 261648, 263560]]

// The schedule at the bottom is applied first, and then dropped.
// Watch it work in the Lowering tab, and try other tile sizes.
func.func @matmul(%a: tensor<8x16xf32>, %b: tensor<16x16xf32>) -> tensor<8x16xf32> {
  %zeros = arith.constant dense<0.0> : tensor<8x16xf32>
  %product = linalg.matmul ins(%a, %b : tensor<8x16xf32>, tensor<16x16xf32>)
                           outs(%zeros : tensor<8x16xf32>) -> tensor<8x16xf32>
  return %product : tensor<8x16xf32>
}

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %tile, %loops:3 = transform.structured.tile_using_for %matmul tile_sizes [4, 8, 1]
        : (!op) -> (!op, !op, !op, !op)
    %function = transform.get_parent_op %tile {isolated_from_above} : (!op) -> !op
    %vectorized = transform.structured.vectorize_children_and_apply_patterns %function
        : (!op) -> !op
    transform.apply_patterns to %vectorized {
      transform.apply_patterns.vector.lower_contraction lowering_strategy = outerproduct
    } : !op
    transform.yield
  }
}
