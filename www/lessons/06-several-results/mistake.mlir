// mlirplay 1
// entry: caller
// arg: [-1, -1]
// arg: [-1, -1]
// targets: x86_64 riscv64 aarch64
// checked: false
// expect argument 0: [3, 2]
// expect argument 1: [-1, -1]

!ptr = !llvm.ptr
!results = !llvm.struct<(i64, i64)>

// The C wrapper of a function that returns 17 / 5 and 17 % 5.
llvm.func @wrapper(%results: !ptr) {
  %both = llvm.mlir.constant([3, 2]) : !results
  llvm.store %both, %results : !results, !ptr
  llvm.return
}

// In C: wrapper(&quotient[0], &rest[0]);
func.func @caller(%quotient: memref<2xi64>, %rest: memref<2xi64>) {
  %q = call @address(%quotient) : (memref<2xi64>) -> !ptr
  %r = call @address(%rest) : (memref<2xi64>) -> !ptr
  %slot = llvm.mlir.addressof @import : !ptr
  %f = llvm.load volatile %slot : !ptr -> !ptr
  llvm.call %f(%q, %r) : !ptr, (!ptr, !ptr) -> ()
  return
}

func.func private @address(%m: memref<2xi64>) -> !ptr {
  %index = memref.extract_aligned_pointer_as_index %m
      : memref<2xi64> -> index
  %number = arith.index_castui %index : index to i64
  %pointer = llvm.inttoptr %number : i64 to !ptr
  return %pointer : !ptr
}

llvm.mlir.global @import() : !ptr {
  %f = llvm.mlir.addressof @wrapper : !ptr
  llvm.return %f : !ptr
}
