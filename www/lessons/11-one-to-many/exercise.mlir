// mlirplay 1
// entry: products
// arg: 47
// arg: 95
// arg: 10
// targets: all aarch64
// expect result: 28
// expect result: 45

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
    %op = pdl.operation "div.product"
        (%both : !value) -> (%i32 : !type)
    pdl.rewrite %op {
      pdl.replace %op with (%rest : !value)
    }
  }
}

// The rest checks your answer. Leave it as it is.

func.func @products(%a: i32, %b: i32, %by: i32) -> (i32, i32) {
  %of_a = "div.both"(%a, %by) : (i32, i32) -> !div.pair
  %of_b = "div.both"(%b, %by) : (i32, i32) -> !div.pair
  %x = "div.product"(%of_a) : (!div.pair) -> i32
  %y = "div.product"(%of_b) : (!div.pair) -> i32
  return %x, %y : i32, i32
}
