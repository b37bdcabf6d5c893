// mlirplay 1
// targets: x86_64
// expect status: compile_error
// expect mentions: never stop

module @patterns {
  pdl.pattern : benefit(1) {
    %type = pdl.type
    %a = pdl.operand
    %b = pdl.operand
    %sum = pdl.operation "arith.addi"(%a, %b : !pdl.value, !pdl.value) -> (%type : !pdl.type)
    pdl.rewrite %sum {
      %swapped = pdl.operation "arith.addi"(%b, %a : !pdl.value, !pdl.value) -> (%type : !pdl.type)
      pdl.replace %sum with %swapped
    }
  }
}
func.func @add(%a: i32, %b: i32) -> i32 {
  %r = arith.addi %a, %b : i32
  return %r : i32
}
