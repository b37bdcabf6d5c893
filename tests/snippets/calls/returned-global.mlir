// mlirplay 1
// targets: all
// expect result: [2, 3, 5, 7]

// This result lives in read-only data; the caller must not free it.
func.func @primes() -> tensor<4xi32> {
  %t = arith.constant dense<[2, 3, 5, 7]> : tensor<4xi32>
  return %t : tensor<4xi32>
}
