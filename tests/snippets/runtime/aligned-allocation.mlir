// mlirplay 1
// targets: all
// expect output:
// | 0

// The block is aligned as asked, and can be freed.
func.func private @mlirAlignedAlloc(i64, i64) -> !llvm.ptr
func.func private @mlirAlignedFree(!llvm.ptr)

func.func @main() {
  %alignment = arith.constant 4096 : i64
  %size = arith.constant 24 : i64
  %block = call @mlirAlignedAlloc(%alignment, %size) : (i64, i64) -> !llvm.ptr
  %address = llvm.ptrtoint %block : !llvm.ptr to i64
  %excess = arith.remui %address, %alignment : i64
  vector.print %excess : i64
  llvm.store %size, %block : i64, !llvm.ptr
  call @mlirAlignedFree(%block) : (!llvm.ptr) -> ()
  return
}
