// mlirplay 1
// targets: aarch64
// vlen: 512
// arg: [[1, 2, 3], [4, 5, 6]]
// arg: 4x3xi32=0
// expect argument 1: [[1, 4, -1], [2, 5, -1], [3, 6, -1], [-1, -1, -1]]

func.func @transpose(%from: memref<?x?xi32, strided<[?, ?]>>, %to: memref<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %padding = arith.constant -1 : i32
  %tile = vector.transfer_read %from[%c0, %c0], %padding : memref<?x?xi32, strided<[?, ?]>>, vector<[4]x[4]xi32>
  %turned = vector.transpose %tile, [1, 0] : vector<[4]x[4]xi32> to vector<[4]x[4]xi32>
  vector.transfer_write %turned, %to[%c0, %c0] : vector<[4]x[4]xi32>, memref<?x?xi32>
  return
}
