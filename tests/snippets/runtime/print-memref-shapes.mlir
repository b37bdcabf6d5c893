// mlirplay 1
// targets: all
// expect output:
// | Unranked Memref base@ = 0x1000 rank = 0 offset = 0 sizes = [] strides = [] data =
// | [9.5]
// | Unranked Memref base@ = 0x1000 rank = 3 offset = 0 sizes = [2, 2, 2] strides = [4, 2, 1] data =
// | [[[1,    2],
// |   [3,    4]],
// |  [[5,    6],
// |   [7,    8]]]
// | Unranked Memref base@ = 0x1000 rank = 2 offset = 1 sizes = [2, 2] strides = [4, 2] data =
// | [[2,   4],
// |  [6,   8]]
// | Unranked Memref base@ = 0x1000 rank = 3 offset = 0 sizes = [2, 0, 2] strides = [4, 2, 1]
// | Memref base@ = 0x1000 rank = 3 offset = 0 sizes = [2, 2, 2] strides = [4, 2, 1] data =
// | [[[1,    2],
// |   [3,    4]],
// |  [[5,    6],
// |   [7,    8]]]

// Rank 0, rank 3, a strided view, no elements, the shape alone, and a ranked printer.
memref.global "private" constant @cube : memref<2x2x2xf32> = dense<[[[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, 8.0]]]>
memref.global "private" constant @lone : memref<f32> = dense<9.5>
func.func private @printMemrefF32(memref<*xf32>)
func.func private @printMemrefShapeF32(memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemref3dF32(memref<2x2x2xf32>) attributes {llvm.emit_c_interface}

func.func @main() {
  %cube = memref.get_global @cube : memref<2x2x2xf32>
  %lone = memref.get_global @lone : memref<f32>
  %face = memref.subview %cube[0, 0, 1] [2, 2, 1] [1, 1, 1]
      : memref<2x2x2xf32> to memref<2x2xf32, strided<[4, 2], offset: 1>>
  %none = memref.subview %cube[0, 0, 0] [2, 0, 2] [1, 1, 1] : memref<2x2x2xf32> to memref<2x0x2xf32, strided<[4, 2, 1]>>
  %any_cube = memref.cast %cube : memref<2x2x2xf32> to memref<*xf32>
  %any_lone = memref.cast %lone : memref<f32> to memref<*xf32>
  %any_face = memref.cast %face : memref<2x2xf32, strided<[4, 2], offset: 1>> to memref<*xf32>
  %any_none = memref.cast %none : memref<2x0x2xf32, strided<[4, 2, 1]>> to memref<*xf32>
  call @printMemrefF32(%any_lone) : (memref<*xf32>) -> ()
  call @printMemrefF32(%any_cube) : (memref<*xf32>) -> ()
  call @printMemrefF32(%any_face) : (memref<*xf32>) -> ()
  call @printMemrefShapeF32(%any_none) : (memref<*xf32>) -> ()
  call @printMemref3dF32(%cube) : (memref<2x2x2xf32>) -> ()
  return
}
