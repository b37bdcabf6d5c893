// mlirplay 1
// arg: 47
// arg: 10
// targets: all aarch64
// views: stages
// expect result: 11

func.func @total(%a: i32, %b: i32) -> i32 {
  %both = "div.both"(%a, %b) : (i32, i32) -> !div.pair
  %total = "div.total"(%both) : (!div.pair) -> i32
  return %total : i32
}

!type = !pdl.type
!value = !pdl.value
!values = !pdl.range<value>

module @patterns {
  // One op becomes two, and a cast groups their results.
  pdl.pattern @producer : benefit(1) {
    %i32 = pdl.type : i32
    %pair = pdl.type
    %inputs = pdl.operands
    %op = pdl.operation "div.both"
        (%inputs : !values) -> (%pair : !type)
    pdl.rewrite %op {
      %div = pdl.operation "arith.divsi"
          (%inputs : !values) -> (%i32 : !type)
      %rem = pdl.operation "arith.remsi"
          (%inputs : !values) -> (%i32 : !type)
      %quotient = pdl.result 0 of %div
      %rest = pdl.result 0 of %rem
      %group = pdl.operation "builtin.unrealized_conversion_cast"
          (%quotient, %rest : !value, !value) -> (%pair : !type)
      pdl.replace %op with %group
    }
  }

  // A user looks through the cast, at the parts.
  pdl.pattern @user : benefit(1) {
    %i32 = pdl.type : i32
    %pair = pdl.type
    %quotient = pdl.operand
    %rest = pdl.operand
    %group = pdl.operation "builtin.unrealized_conversion_cast"
        (%quotient, %rest : !value, !value) -> (%pair : !type)
    %both = pdl.result 0 of %group
    %op = pdl.operation "div.total"(%both : !value) -> (%i32 : !type)
    pdl.rewrite %op {
      %sum = pdl.operation "arith.addi"
          (%quotient, %rest : !value, !value) -> (%i32 : !type)
      pdl.replace %op with %sum
    }
  }
}
