// mlirplay 1
// targets: all
// expect status: compile_error
// expect line: 2
// expect mentions: `circuit` is no dialect

func.func @twice(%x: tensor<2xf32>) -> tensor<2xf32> {
  %r = circuit.add %x, %x : tensor<2xf32>
  return %r : tensor<2xf32>
}
