// mlirplay 1
// targets: all
// arg: [[1, 2, 3], [4, 5, 6]]
// arg: [1, 2, 3]
// expect result: [2, 3]
// expect result: 6

func.func @broadcast(%a: tensor<?x?xf32>, %b: tensor<?xf32>) -> (tensor<?xindex>, index) {
  %of_a = shape.shape_of %a : tensor<?x?xf32> -> tensor<2xindex>
  %of_b = shape.shape_of %b : tensor<?xf32> -> tensor<1xindex>
  %fits = shape.cstr_broadcastable %of_a, %of_b : tensor<2xindex>, tensor<1xindex>
  %both = shape.assuming %fits -> tensor<?xindex> {
    %shape = shape.broadcast %of_a, %of_b : tensor<2xindex>, tensor<1xindex> -> tensor<?xindex>
    shape.assuming_yield %shape : tensor<?xindex>
  }
  %count = shape.num_elements %both : tensor<?xindex> -> index
  return %both, %count : tensor<?xindex>, index
}
