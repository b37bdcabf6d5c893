// mlirplay 1
// targets: aarch64
// arg: 1
// expect status: unsupported
// expect mentions: last stride
// expect line: vector.transfer_write

func.func @clear(%m: memref<4x4xi32, strided<[8, 2]>>) {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0> : vector<[4]x[4]xi32>
  vector.transfer_write %zeros, %m[%c0, %c0] : vector<[4]x[4]xi32>, memref<4x4xi32, strided<[8, 2]>>
  return
}
