// mlirplay 1
// arg: [10, 20, 30, 40]
// targets: all
// expect result: 10
// expect result: 30

// The aligned pointer of a view is its parent's; add offset * element size yourself.
func.func @peek(%m: memref<4xi32>) -> (i32, i32) {
  %view = memref.subview %m[2] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 2>>
  %addr = memref.extract_aligned_pointer_as_index %view : memref<2xi32, strided<[1], offset: 2>> -> index
  %base, %off, %size, %stride = memref.extract_strided_metadata %view
      : memref<2xi32, strided<[1], offset: 2>> -> memref<i32>, index, index, index
  %a = arith.index_castui %addr : index to i64
  %o = arith.index_cast %off : index to i64
  %p = llvm.inttoptr %a : i64 to !llvm.ptr
  %q = llvm.getelementptr %p[%o] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %without_offset = llvm.load %p : !llvm.ptr -> i32
  %with_offset = llvm.load %q : !llvm.ptr -> i32
  return %without_offset, %with_offset : i32, i32
}
