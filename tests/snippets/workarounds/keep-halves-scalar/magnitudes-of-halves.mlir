// mlirplay 1
// targets: all
// arg: -2
// expect result: 16384

// The vectorizer crashes only in a loop that also has wider elements. 16384 is the bit pattern of 2.
func.func @magnitudes(%x: tensor<64xf16>) -> tensor<64xi64> {
  %magnitudes = tensor.generate {
  ^bb0(%i: index):
    %half = tensor.extract %x[%i] : tensor<64xf16>
    %magnitude = math.absf %half : f16
    %bits = arith.bitcast %magnitude : f16 to i16
    %wide = arith.extui %bits : i16 to i64
    tensor.yield %wide : i64
  } : tensor<64xi64>
  return %magnitudes : tensor<64xi64>
}
