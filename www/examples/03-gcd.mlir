// mlirplay 1
// title: Greatest common divisor
// description: A while loop, and a function with two results.
// arg: 1071
// arg: 462
// targets: all
// expect result: 21
// expect result: 3

// Euclid's algorithm. It returns the divisor, and the number of steps that it took.
func.func @gcd(%a: i64, %b: i64) -> (i64, i32) {
  %zero = arith.constant 0 : i64
  %none = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %end:3 = scf.while (%x = %a, %y = %b, %steps = %none)
      : (i64, i64, i32) -> (i64, i64, i32) {
    %more = arith.cmpi ne, %y, %zero : i64
    scf.condition(%more) %x, %y, %steps : i64, i64, i32
  } do {
  ^bb0(%x: i64, %y: i64, %steps: i32):
    %rest = arith.remui %x, %y : i64
    %next = arith.addi %steps, %one : i32
    scf.yield %y, %rest, %next : i64, i64, i32
  }
  return %end#0, %end#2 : i64, i32
}
