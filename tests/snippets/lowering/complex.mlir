// mlirplay 1
// targets: all
// arg: (3,4)
// expect result: (-7,24)
// expect result: (2,1)
// expect result: 5
// expect result: (-117,44)
// tolerance: 1e-5

func.func @compute(%z: complex<f32>) -> (complex<f32>, complex<f32>, f32, complex<f32>) {
  %three = arith.constant 3 : i32
  %square = complex.mul %z, %z : complex<f32>
  %root = complex.sqrt %z : complex<f32>
  %size = complex.abs %z : complex<f32>
  %cube = complex.powi %z, %three : complex<f32>, i32
  return %square, %root, %size, %cube : complex<f32>, complex<f32>, f32, complex<f32>
}
