// mlirplay 1
// arg: 1
// targets: all
// expect status: invalid_arguments
// expect mentions: takes 2 arguments

func.func @f(%a: i32, %b: i32) {
  return
}
