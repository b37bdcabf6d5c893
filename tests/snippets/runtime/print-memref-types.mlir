// mlirplay 1
// targets: all
// expect output:
// | Unranked Memref base@ = 0x1000 rank = 1 offset = 0 sizes = [2] strides = [1] data =
// | [A,  B]
// | Unranked Memref base@ = 0x1000 rank = 1 offset = 0 sizes = [2] strides = [1] data =
// | [-32768,  5]
// | Unranked Memref base@ = 0x1000 rank = 1 offset = 0 sizes = [2] strides = [1] data =
// | [-1,  2147483647]
// | Unranked Memref base@ = 0x1000 rank = 1 offset = 0 sizes = [2] strides = [1] data =
// | [-5000000000,  1]
// | Unranked Memref base@ = 0x1000 rank = 1 offset = 0 sizes = [2] strides = [1] data =
// | [3,  4]
// | Unranked Memref base@ = 0x1000 rank = 1 offset = 0 sizes = [2] strides = [1] data =
// | [0.0999756,  -65504]
// | Unranked Memref base@ = 0x1000 rank = 1 offset = 0 sizes = [2] strides = [1] data =
// | [0.100098,  9.97277e+19]
// | Unranked Memref base@ = 0x1000 rank = 1 offset = 0 sizes = [2] strides = [1] data =
// | [0.1,  1e-07]
// | Unranked Memref base@ = 0x1000 rank = 1 offset = 0 sizes = [2] strides = [1] data =
// | [0.25,  1e+100]
// | Unranked Memref base@ = 0x1000 rank = 1 offset = 0 sizes = [2] strides = [1] data =
// | [(1,-2.5),  (0,3)]
// | Unranked Memref base@ = 0x1000 rank = 1 offset = 0 sizes = [2] strides = [1] data =
// | [(1,-2.5),  (0,3)]

// Every element type, through the C wrapper of its printer.
memref.global "private" constant @i8 : memref<2xi8> = dense<[65, 66]>
func.func private @printMemrefI8(memref<*xi8>) attributes {llvm.emit_c_interface}
memref.global "private" constant @i16 : memref<2xi16> = dense<[-32768, 5]>
func.func private @printMemrefI16(memref<*xi16>) attributes {llvm.emit_c_interface}
memref.global "private" constant @i32 : memref<2xi32> = dense<[-1, 2147483647]>
func.func private @printMemrefI32(memref<*xi32>) attributes {llvm.emit_c_interface}
memref.global "private" constant @i64 : memref<2xi64> = dense<[-5000000000, 1]>
func.func private @printMemrefI64(memref<*xi64>) attributes {llvm.emit_c_interface}
memref.global "private" constant @ind : memref<2xindex> = dense<[3, 4]>
func.func private @printMemrefInd(memref<*xindex>) attributes {llvm.emit_c_interface}
memref.global "private" constant @f16 : memref<2xf16> = dense<[0.1, -65504.0]>
func.func private @printMemrefF16(memref<*xf16>) attributes {llvm.emit_c_interface}
memref.global "private" constant @bf16 : memref<2xbf16> = dense<[0.1, 1.0e20]>
func.func private @printMemrefBF16(memref<*xbf16>) attributes {llvm.emit_c_interface}
memref.global "private" constant @f32 : memref<2xf32> = dense<[0.1, 1.0e-7]>
func.func private @printMemrefF32(memref<*xf32>) attributes {llvm.emit_c_interface}
memref.global "private" constant @f64 : memref<2xf64> = dense<[0.25, 1.0e100]>
func.func private @printMemrefF64(memref<*xf64>) attributes {llvm.emit_c_interface}
memref.global "private" constant @c32 : memref<2xcomplex<f32>> = dense<[(1.0, -2.5), (0.0, 3.0)]>
func.func private @printMemrefC32(memref<*xcomplex<f32>>) attributes {llvm.emit_c_interface}
memref.global "private" constant @c64 : memref<2xcomplex<f64>> = dense<[(1.0, -2.5), (0.0, 3.0)]>
func.func private @printMemrefC64(memref<*xcomplex<f64>>) attributes {llvm.emit_c_interface}

func.func @main() {
  %i8 = memref.get_global @i8 : memref<2xi8>
  %any_i8 = memref.cast %i8 : memref<2xi8> to memref<*xi8>
  call @printMemrefI8(%any_i8) : (memref<*xi8>) -> ()
  %i16 = memref.get_global @i16 : memref<2xi16>
  %any_i16 = memref.cast %i16 : memref<2xi16> to memref<*xi16>
  call @printMemrefI16(%any_i16) : (memref<*xi16>) -> ()
  %i32 = memref.get_global @i32 : memref<2xi32>
  %any_i32 = memref.cast %i32 : memref<2xi32> to memref<*xi32>
  call @printMemrefI32(%any_i32) : (memref<*xi32>) -> ()
  %i64 = memref.get_global @i64 : memref<2xi64>
  %any_i64 = memref.cast %i64 : memref<2xi64> to memref<*xi64>
  call @printMemrefI64(%any_i64) : (memref<*xi64>) -> ()
  %ind = memref.get_global @ind : memref<2xindex>
  %any_ind = memref.cast %ind : memref<2xindex> to memref<*xindex>
  call @printMemrefInd(%any_ind) : (memref<*xindex>) -> ()
  %f16 = memref.get_global @f16 : memref<2xf16>
  %any_f16 = memref.cast %f16 : memref<2xf16> to memref<*xf16>
  call @printMemrefF16(%any_f16) : (memref<*xf16>) -> ()
  %bf16 = memref.get_global @bf16 : memref<2xbf16>
  %any_bf16 = memref.cast %bf16 : memref<2xbf16> to memref<*xbf16>
  call @printMemrefBF16(%any_bf16) : (memref<*xbf16>) -> ()
  %f32 = memref.get_global @f32 : memref<2xf32>
  %any_f32 = memref.cast %f32 : memref<2xf32> to memref<*xf32>
  call @printMemrefF32(%any_f32) : (memref<*xf32>) -> ()
  %f64 = memref.get_global @f64 : memref<2xf64>
  %any_f64 = memref.cast %f64 : memref<2xf64> to memref<*xf64>
  call @printMemrefF64(%any_f64) : (memref<*xf64>) -> ()
  %c32 = memref.get_global @c32 : memref<2xcomplex<f32>>
  %any_c32 = memref.cast %c32 : memref<2xcomplex<f32>> to memref<*xcomplex<f32>>
  call @printMemrefC32(%any_c32) : (memref<*xcomplex<f32>>) -> ()
  %c64 = memref.get_global @c64 : memref<2xcomplex<f64>>
  %any_c64 = memref.cast %c64 : memref<2xcomplex<f64>> to memref<*xcomplex<f64>>
  call @printMemrefC64(%any_c64) : (memref<*xcomplex<f64>>) -> ()
  return
}
