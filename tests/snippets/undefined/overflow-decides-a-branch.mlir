// mlirplay 1
// targets: all
// arg: 127
// expect status: crashed
// expect line: "arith.addi"
// expect mentions: 127
// expect mentions: branch

func.func @grows(%x: i8) -> i8 {
  %one = arith.constant 1 : i8
  %next = arith.addi %x, %one overflow<nsw> : i8
  %is_more = arith.cmpi sgt, %next, %x : i8
  %r = scf.if %is_more -> i8 {
    scf.yield %one : i8
  } else {
    scf.yield %x : i8
  }
  return %r : i8
}
