!view = memref<?xi32, strided<[?], offset: ?>>

// Returns the element as it was before.
func.func @bump(%m: !view, %i: index, %amount: i32) -> i32 {
  %aligned = memref.extract_aligned_pointer_as_index %m
      : !view -> index
  %base, %offset, %size, %stride =
      memref.extract_strided_metadata %m
      : !view -> memref<i32>, index, index, index

  %c4 = arith.constant 4 : index
  %steps = arith.muli %i, %stride : index
  %position = arith.addi %offset, %steps : index
  %bytes = arith.muli %position, %c4 : index
  %sum = arith.addi %aligned, %bytes : index
  %address = arith.index_castui %sum : index to i64

  %before = llvm.inline_asm has_side_effects
      "amoadd.w $0, $2, ($1)", "=r,r,r,~{memory}"
      %address, %amount : (i64, i32) -> i32
  return %before : i32
}
