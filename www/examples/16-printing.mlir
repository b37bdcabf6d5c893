// mlirplay 1
// title: Printing, as tests do
// description: A main with vector.print and printMemrefF32, as in MLIR's integration tests.
// targets: all
// expect output:
// | An outer product:
// | ( ( 1, 2, 3 ), ( 2, 4, 6 ), ( 3, 6, 9 ) )
// | Unranked Memref base@ = 0x0000 rank = 2 offset = 0 sizes = [2, 3] strides = [3, 1] data =
// | [[1, 2, 3],
// |  [4, 5, 1.41421]]

// Files from MLIR's own test suite run as they are. What they print is in the Output tab.
func.func private @printMemrefF32(tensor<*xf32>)

func.func @main() {
  vector.print str "An outer product:\n"
  %v = arith.constant dense<[1.0, 2.0, 3.0]> : vector<3xf32>
  %outer = vector.outerproduct %v, %v : vector<3xf32>, vector<3xf32>
  vector.print %outer : vector<3x3xf32>

  %squares = arith.constant dense<[[1.0, 4.0, 9.0], [16.0, 25.0, 2.0]]> : tensor<2x3xf32>
  %roots = math.sqrt %squares : tensor<2x3xf32>
  %unranked = tensor.cast %roots : tensor<2x3xf32> to tensor<*xf32>
  call @printMemrefF32(%unranked) : (tensor<*xf32>) -> ()
  return
}
