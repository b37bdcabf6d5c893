// mlirplay 1
// section: 2
// expect status: invalid_arguments
// expect mentions: section

func.func @one() -> i32 {
  %r = arith.constant 1 : i32
  return %r : i32
}

// -----

func.func @two() -> i32 {
  %r = arith.constant 2 : i32
  return %r : i32
}
