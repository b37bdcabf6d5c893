// mlirplay 1
// targets: all
// pipeline: --transform-interpreter
// expect status: compile_error
// expect mentions: the pass transform-interpreter failed

func.func @main() {
  return
}
