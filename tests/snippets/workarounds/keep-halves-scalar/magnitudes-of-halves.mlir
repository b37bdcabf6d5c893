// mlirplay 1
// targets: all
// arg: 49152
// expect argument 0: 64xi64=16384

// The vectorizer crashes only in a loop that loads wider elements. The numbers are the bits of -2 and of 2.
func.func @magnitudes(%words: memref<64xi64>) {
  affine.for %i = 0 to 64 {
    %word = affine.load %words[%i] : memref<64xi64>
    %bits = arith.trunci %word : i64 to i16
    %half = arith.bitcast %bits : i16 to f16
    %magnitude = math.absf %half : f16
    %new_bits = arith.bitcast %magnitude : f16 to i16
    %new_word = arith.extui %new_bits : i16 to i64
    affine.store %new_word, %words[%i] : memref<64xi64>
  }
  return
}
