// mlirplay 1
// targets: all
// arg: [1, 2, 3]
// arg: 3
// expect status: crashed
// expect line: "tensor.extract"
// expect mentions: index 3 in a dimension of size 3

func.func @at(%t: tensor<?xi8>, %i: index) -> i8 {
  %r = tensor.extract %t[%i] : tensor<?xi8>
  return %r : i8
}
