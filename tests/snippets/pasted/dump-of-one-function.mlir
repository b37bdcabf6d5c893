// mlirplay 1
// arg: 20
// section: 1
// expect result: 41

// -----// IR Dump Before Canonicalizer (canonicalize) //----- //
module {
  func.func @main(%x: i32) -> i32 {
    %r = call @twice(%x) : (i32) -> i32
    return %r : i32
  }
  func.func private @twice(%x: i32) -> i32 {
    %r = arith.addi %x, %x : i32
    return %r : i32
  }
}

// -----// IR Dump After CSE (cse) //----- //
func.func @main(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %r = call @twice(%x) : (i32) -> i32
  %s = arith.addi %r, %one : i32
  return %s : i32
}
