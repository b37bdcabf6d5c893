// mlirplay 1
// targets: all
// arg: iota
// expect result: [0, 1, 4, 9]

func.func @squares(%x: tensor<4xi32>) -> tensor<4xi32> {
  %empty = tensor.empty() : tensor<4xi32>
  %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%out = %empty) -> tensor<4xi32> {
    %half = tensor.extract_slice %x[%i] [2] [1] : tensor<4xi32> to tensor<2xi32>
    %squared = arith.muli %half, %half : tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %squared into %out[%i] [2] [1] : tensor<2xi32> into tensor<4xi32>
    }
  }
  return %r : tensor<4xi32>
}
