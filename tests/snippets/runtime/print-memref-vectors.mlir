// mlirplay 1
// targets: all
// expect output:
// | Memref base@ = 0x1000 rank = 2 offset = 0 sizes = [1, 1] strides = [1, 1] data =
// | [[((0, 1, 2, 3),   (4, 5, 6, 7),   (8, 9, 10, 11),  (12, 13, 14, 15))]]

// Upstream's one printer of vector elements.
memref.global "private" constant @numbers : memref<16xf32> =
    dense<[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0]>
func.func private @printMemrefVector4x4xf32(memref<1x1xvector<4x4xf32>>) attributes {llvm.emit_c_interface}

func.func @main() {
  %c0 = arith.constant 0 : index
  %numbers = memref.get_global @numbers : memref<16xf32>
  %row = vector.load %numbers[%c0] : memref<16xf32>, vector<16xf32>
  %square = vector.shape_cast %row : vector<16xf32> to vector<4x4xf32>
  %cell = memref.alloca() : memref<1x1xvector<4x4xf32>>
  memref.store %square, %cell[%c0, %c0] : memref<1x1xvector<4x4xf32>>
  call @printMemrefVector4x4xf32(%cell) : (memref<1x1xvector<4x4xf32>>) -> ()
  return
}
