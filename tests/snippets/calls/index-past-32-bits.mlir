// mlirplay 1
// arg: 5000000000
// targets: all
// expect result: 5000000000
// expect status on wasm32: invalid_arguments
// expect mentions on wasm32: out of range

func.func @same(%i: index) -> index {
  return %i : index
}
