// mlirplay 1
// arg: [10, 20, 30, 40]
// arg: 4
// targets: riscv64
// expect status: crashed
// expect mentions: illegal instruction

// An imagined accelerator, which takes a buffer and its length.
func.func @send(%m: memref<?xi32>, %length: i64) -> i64 {
  %aligned = memref.extract_aligned_pointer_as_index %m
      : memref<?xi32> -> index
  %address = arith.index_castui %aligned : index to i64
  %reply = llvm.inline_asm has_side_effects
      ".insn r 0x0b, 3, 1, $0, $1, $2", "=r,r,r,~{memory}"
      %address, %length : (i64, i64) -> i64
  return %reply : i64
}
