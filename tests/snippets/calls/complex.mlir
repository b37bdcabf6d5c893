// mlirplay 1
// arg: (3,4)
// arg: [1+2j, -1j]
// targets: all
// expect result: (-7,24)
// expect result: [(1,-2), (0,1)]

// A complex number is a struct of two floats, by value and in a buffer.
!pair = tensor<2xcomplex<f64>>
func.func @f(%z: complex<f32>, %t: !pair) -> (complex<f32>, !pair) {
  %square = complex.mul %z, %z : complex<f32>
  %empty = tensor.empty() : !pair
  %conjugates = linalg.map { complex.conj } ins(%t : !pair) outs(%empty : !pair)
  return %square, %conjugates : complex<f32>, !pair
}
