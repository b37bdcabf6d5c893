// mlirplay 1
// targets: all
// pipeline: --convert-to-llvm
// expect status: compile_error
// expect line: 2
// expect mentions: convert-scf-to-cf

func.func @pick(%c: i1, %a: i32, %b: i32) -> i32 {
  %r = scf.if %c -> i32 {
    scf.yield %a : i32
  } else {
    scf.yield %b : i32
  }
  return %r : i32
}
