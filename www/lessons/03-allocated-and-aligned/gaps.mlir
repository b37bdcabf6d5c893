// mlirplay 1
// arg: -1
// targets: x86_64 riscv64 aarch64
// expect result: 0

!descriptor = !llvm.struct<(
    ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>

// Writes each buffer's gap in bytes to %gaps. Returns the
// low six bits of all the aligned addresses, which are 0.
func.func @measure(%gaps: memref<8xi64>) -> i64 {
  %none = arith.constant 0 : i64
  %low_bits = arith.constant 63 : i64
  %all = affine.for %i = 0 to 8 iter_args(%seen = %none) -> i64 {
    %m = memref.alloc() {alignment = 64} : memref<6xf32>
    %d = builtin.unrealized_conversion_cast %m
        : memref<6xf32> to !descriptor
    %allocated = llvm.extractvalue %d[0] : !descriptor
    %aligned = llvm.extractvalue %d[1] : !descriptor
    %from = llvm.ptrtoint %allocated : !llvm.ptr to i64
    %to = llvm.ptrtoint %aligned : !llvm.ptr to i64
    %gap = arith.subi %to, %from : i64
    affine.store %gap, %gaps[%i] : memref<8xi64>
    %bits = arith.ori %seen, %to : i64
    affine.yield %bits : i64
  }
  %misaligned = arith.andi %all, %low_bits : i64
  return %misaligned : i64
}
