// mlirplay 1
// targets: x86_64
// expect status: compile_error
// expect line: 3
// expect mentions: x86-64

func.func @first(%x: i64) -> i64 {
  llvm.inline_asm has_side_effects "nop", "" : () -> ()
  %v = llvm.inline_asm "addi $0, $1, 1", "=r,r" %x : (i64) -> i64
  return %v : i64
}
