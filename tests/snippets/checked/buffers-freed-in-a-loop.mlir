// mlirplay 1
// targets: all
// arg: [1, 2]
// expect result: [8, 16]
// expect diagnostics: none

func.func private @twice(%x: tensor<2xf32> {bufferization.writable = false}) -> tensor<2xf32> {
  %sum = arith.addf %x, %x : tensor<2xf32>
  return %sum : tensor<2xf32>
}
func.func @eightfold(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%so_far = %x) -> tensor<2xf32> {
    %next = func.call @twice(%so_far) : (tensor<2xf32>) -> tensor<2xf32>
    scf.yield %next : tensor<2xf32>
  }
  return %r : tensor<2xf32>
}
