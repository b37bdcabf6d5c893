// mlirplay 1
// targets: all
// arg: [1, 2, 3, 4]
// arg: [false, true, true]
// arg: [7, 8, 9]
// expect argument 0: [8, 9, 3, 4]

func.func @keep(%m: memref<4xi8>, %mask: vector<3xi1>, %v: vector<3xi8>) {
  %c0 = arith.constant 0 : index
  vector.compressstore %m[%c0], %mask, %v : memref<4xi8>, vector<3xi1>, vector<3xi8>
  return
}
