// mlirplay 1
// targets: all
// arg: iota
// arg: -1
// expect status: crashed
// expect line: 2
// expect mentions: out-of-bounds

func.func @at(%t: tensor<4xi32>, %i: index) -> i32 {
  %v = tensor.extract %t[%i] : tensor<4xi32>
  return %v : i32
}
