// mlirplay 1
// caller: @mistake.c
// targets: all aarch64
// checked: false
// expect output:
// | quotient: 3 2
// | rest: -1 -1
// expect status on wasm32: crashed

// 17 / 5 and 17 % 5.
func.func @divide() -> (i64, i64)
    attributes {llvm.emit_c_interface} {
  %quotient = arith.constant 3 : i64
  %rest = arith.constant 2 : i64
  return %quotient, %rest : i64, i64
}
