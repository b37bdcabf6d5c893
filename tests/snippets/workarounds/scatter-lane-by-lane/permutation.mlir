// mlirplay 1
// targets: all
// arg: [0, 0, 0, 0]
// arg: [1, 2, 3, 4]
// expect argument 0: [2, 4, 1, 3]

func.func @place(%m: memref<4xf32>, %v: vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %to = arith.constant dense<[2, 0, 3, 1]> : vector<4xi32>
  %all = arith.constant dense<true> : vector<4xi1>
  vector.scatter %m[%c0] [%to], %all, %v : memref<4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return
}
