!view = memref<?xi32, strided<[?], offset: ?>>

// Where element %i is, in bytes.
func.func @address(%m: !view, %i: index) -> i64 {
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
  return %address : i64
}

// The rest checks your answer. Leave it as it is.

// Adds 5 to the element, and returns it as it was before.
func.func @bump(%m: !view, %i: index) -> i32 {
  %amount = arith.constant 5 : i32
  %address = call @address(%m, %i) : (!view, index) -> i64
  %before = llvm.inline_asm has_side_effects
      "amoadd.w $0, $2, ($1)", "=r,r,r,~{memory}"
      %address, %amount : (i64, i32) -> i32
  return %before : i32
}

func.func @caller(%a: !view, %b: !view) -> (i32, i32) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %x = call @bump(%a, %c2) : (!view, index) -> i32
  %y = call @bump(%b, %c1) : (!view, index) -> i32
  return %x, %y : i32, i32
}
