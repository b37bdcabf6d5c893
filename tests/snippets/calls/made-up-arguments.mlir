// mlirplay 1
// targets: all
// expect status: ok
// expect diagnostics: none

// With no arguments given, the sizes agree, the indices are in range and the divisor is not 0.
func.func @f(%a: tensor<?x?xf32>, %b: tensor<?x5xf32>, %out: tensor<?x?xf32>, %row: index, %n: i32) -> (f32, i32) {
  %product = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x5xf32>)
                           outs(%out : tensor<?x?xf32>) -> tensor<?x?xf32>
  %x = tensor.extract %product[%row, %row] : tensor<?x?xf32>
  %quotient = arith.divsi %n, %n : i32
  return %x, %quotient : f32, i32
}
