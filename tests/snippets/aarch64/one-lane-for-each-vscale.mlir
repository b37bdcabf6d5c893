// mlirplay 1
// targets: riscv64 aarch64
// vlen: 512
// arg: [1, 2, 3]
// expect argument 0: [2, 4, 6]
// expect status on aarch64: unsupported
// expect mentions on aarch64: [2], [4]

// LLVM would double only the first element on AArch64.
func.func @double(%m: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %x = vector.transfer_read %m[%c0], %zero : memref<?xi32>, vector<[1]xi32>
  %doubled = arith.addi %x, %x : vector<[1]xi32>
  vector.transfer_write %doubled, %m[%c0] : vector<[1]xi32>, memref<?xi32>
  return
}
