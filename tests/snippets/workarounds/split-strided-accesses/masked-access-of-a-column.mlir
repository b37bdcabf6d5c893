// mlirplay 1
// targets: all
// arg: [1, 2, 3, 4, 5, 6, 7, 8]
// arg: [true, false, true, true]
// expect result: [1, 0, 5, 7]
// expect result: [1, 0, 3, 5]
// expect argument 0: [1, 1, 3, 5, 5, 7, 7, 8]

func.func @access(%m: memref<8xi32>, %mask: vector<4xi1>) -> (vector<4xi32>, vector<4xi32>) {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0> : vector<4xi32>
  %even = memref.subview %m[0][4][2] : memref<8xi32> to memref<4xi32, strided<[2]>>
  %odd = memref.subview %m[1][4][2] : memref<8xi32> to memref<4xi32, strided<[2], offset: 1>>
  %masked = vector.maskedload %even[%c0], %mask, %zeros
    : memref<4xi32, strided<[2]>>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %expanded = vector.expandload %even[%c0], %mask, %zeros
    : memref<4xi32, strided<[2]>>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.maskedstore %even[%c0], %mask, %masked : memref<4xi32, strided<[2]>>, vector<4xi1>, vector<4xi32>
  vector.compressstore %odd[%c0], %mask, %masked : memref<4xi32, strided<[2], offset: 1>>, vector<4xi1>, vector<4xi32>
  return %masked, %expanded : vector<4xi32>, vector<4xi32>
}
