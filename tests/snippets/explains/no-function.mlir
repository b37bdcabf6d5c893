// mlirplay 1
// targets: all
// expect status: compile_error
// expect mentions: no function

func.func private @declared(i32)
