// mlirplay 1
// arg: [10, 20, 30, 40]
// targets: riscv64
// checked: false
// expect result: 30
// expect result: 10

!tail = memref<2xi32, strided<[1], offset: 2>>

// The view's first element, by memref.load and by address.
func.func @first(%m: memref<4xi32>) -> (i32, i32) {
  %view = memref.subview %m[2] [2] [1] : memref<4xi32> to !tail
  %right = affine.load %view[0] : !tail

  %aligned = memref.extract_aligned_pointer_as_index %view
      : !tail -> index
  %address = arith.index_castui %aligned : index to i64
  %wrong = llvm.inline_asm has_side_effects
      "lw $0, 0($1)", "=r,r,~{memory}" %address : (i64) -> i32
  return %right, %wrong : i32, i32
}
