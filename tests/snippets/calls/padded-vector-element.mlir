// mlirplay 1
// entry: second_row_start
// arg: [[1,2,3],[5,6,7]]
// targets: all
// expect result: 5

// Vector elements are loaded with vector alignment, and padded to a power of two.
func.func @second_row_start(%m: memref<2xvector<3xf32>>) -> f32 {
  %c1 = arith.constant 1 : index
  %v = memref.load %m[%c1] : memref<2xvector<3xf32>>
  %x = vector.extract %v[0] : f32 from vector<3xf32>
  return %x : f32
}
