// mlirplay 1
// arg: 20
// pipeline: --symbol-dce --canonicalize --cse
// finish: true
// expect status: miscompiled
// expect pass: canonicalize

// Triples x until it reaches the limit, and sums the values on the way. The if's result is forwarded twice.
func.func @f(%limit: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %done = arith.constant 1000 : i32
  %r:3 = scf.while (%x = %one, %sum = %zero) : (i32, i32) -> (i32, i32, i32) {
    %more = arith.cmpi slt, %x, %limit : i32
    %next = scf.if %more -> i32 {
      %t = arith.muli %x, %three : i32
      scf.yield %t : i32
    } else {
      scf.yield %done : i32
    }
    scf.condition(%more) %next, %next, %sum : i32, i32, i32
  } do {
  ^bb0(%x: i32, %term: i32, %sum: i32):
    %s = arith.addi %sum, %term : i32
    scf.yield %x, %s : i32, i32
  }
  return %r#2 : i32
}
