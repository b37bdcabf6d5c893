// mlirplay 1
// targets: all
// expect output:
// | 1
// | 2 and 0.50
// | 0.5
// | last

// libc and the runner utilities write to one stream.
llvm.mlir.global internal constant @format("%d and %.2f\0A\00")
llvm.mlir.global internal constant @word("last\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @puts(!llvm.ptr) -> i32

func.func @main() {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %word = llvm.mlir.addressof @word : !llvm.ptr
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %half = arith.constant 0.5 : f64
  vector.print %one : i32
  %0 = llvm.call @printf(%format, %two, %half) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, f64) -> i32
  vector.print %half : f64
  %1 = llvm.call @puts(%word) : (!llvm.ptr) -> i32
  return
}
