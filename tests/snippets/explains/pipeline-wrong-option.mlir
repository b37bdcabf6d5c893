// mlirplay 1
// targets: all
// pipeline: --one-shot-bufferize=bufferize-function-boundary
// expect status: compile_error
// expect mentions: Did you mean `bufferize-function-boundaries`

func.func @main() {
  return
}
