// mlirplay 1
// targets: all
// arg: iota
// expect result: [0, 2, 4, 6, 8, 10]
// expect diagnostics: none

// The payload and its schedule are sibling modules. Tiles of 4 leave a partial one, which is masked.
module {
  func.func @twice(%x: tensor<6xf32>) -> tensor<6xf32> {
    %empty = tensor.empty() : tensor<6xf32>
    %sum = linalg.add ins(%x, %x : tensor<6xf32>, tensor<6xf32>) outs(%empty : tensor<6xf32>) -> tensor<6xf32>
    return %sum : tensor<6xf32>
  }
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %add = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %add tile_sizes [4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.structured.vectorize %tile vector_sizes [4] : !transform.any_op
    transform.yield
  }
}
