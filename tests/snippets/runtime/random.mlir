// mlirplay 1
// targets: all
// expect output:
// | 374540
// | 796543
// | 950715
// | 183434
// | 731994
// | Unranked Memref base@ = 0x1000 rank = 1 offset = 0 sizes = [9] strides = [1] data =
// | [0,  7,  8,  5,  6,  1,  2,  4,  3]
// | Unranked Memref base@ = 0x1000 rank = 1 offset = 0 sizes = [9] strides = [1] data =
// | [0,  5,  6,  7,  8,  1,  2,  4,  3]

// A seed gives upstream's numbers and upstream's permutation.
func.func private @rtsrand(index) -> !llvm.ptr
func.func private @rtrand(!llvm.ptr, index) -> index
func.func private @rtdrand(!llvm.ptr)
func.func private @shuffle(memref<?xi64>, !llvm.ptr) attributes {llvm.emit_c_interface}
func.func private @stdSortI64(index, memref<?xi64>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI64(memref<*xi64>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c9 = arith.constant 9 : index
  %seed = arith.constant 42 : index
  %most = arith.constant 1000000 : index
  %generator = call @rtsrand(%seed) : (index) -> !llvm.ptr
  scf.for %i = %c0 to %c5 step %c1 {
    %number = func.call @rtrand(%generator, %most) : (!llvm.ptr, index) -> index
    vector.print %number : index
  }
  %row = memref.alloc(%c9) : memref<?xi64>
  %any = memref.cast %row : memref<?xi64> to memref<*xi64>
  call @shuffle(%row, %generator) : (memref<?xi64>, !llvm.ptr) -> ()
  call @printMemrefI64(%any) : (memref<*xi64>) -> ()
  call @stdSortI64(%c5, %row) : (index, memref<?xi64>) -> ()
  call @printMemrefI64(%any) : (memref<*xi64>) -> ()
  call @rtdrand(%generator) : (!llvm.ptr) -> ()
  return
}
