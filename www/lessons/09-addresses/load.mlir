// mlirplay 1
// arg: [10, 20, 30, 40]
// arg: 3
// targets: riscv64
// views: assembly
// expect result: 40

func.func @load(%m: memref<?xi32>, %i: index) -> i32 {
  %aligned = memref.extract_aligned_pointer_as_index %m
      : memref<?xi32> -> index
  %c4 = arith.constant 4 : index
  %bytes = arith.muli %i, %c4 : index
  %sum = arith.addi %aligned, %bytes : index
  %address = arith.index_castui %sum : index to i64

  %x = llvm.inline_asm has_side_effects
      "lw $0, 0($1)", "=r,r,~{memory}" %address : (i64) -> i32
  return %x : i32
}
