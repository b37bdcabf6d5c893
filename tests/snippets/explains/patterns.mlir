// mlirplay 1
// targets: all
// arg: 7
// expect result: 49
// expect diagnostics: none

module @patterns {
  pdl.pattern : benefit(1) {
    %type = pdl.type
    %x = pdl.operand
    %square = pdl.operation "mine.square"(%x : !pdl.value) -> (%type : !pdl.type)
    pdl.rewrite %square {
      %product = pdl.operation "arith.muli"(%x, %x : !pdl.value, !pdl.value) -> (%type : !pdl.type)
      pdl.replace %square with %product
    }
  }
}
func.func @square(%x: i32) -> i32 {
  %r = "mine.square"(%x) : (i32) -> i32
  return %r : i32
}
