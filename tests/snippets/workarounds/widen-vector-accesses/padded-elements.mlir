// mlirplay 1
// targets: all
// arg: [[1, 0, 1], [0, 1, 1]]
// arg: [1, -2, 3, -4]
// arg: [100000, -2, 3, 4]
// expect result: [[true, false, true, true], [false, true, true, true]]
// expect result: [1, -2, 7, 7]
// expect result: [4, 100000, 3, -2]
// expect result: [1, -2, 1, -2]
// expect result: [[true, false, true], [false, true, true]]
// expect result: 1.5

func.func @access(%bits: memref<2x3xi1>, %nibbles: memref<4xi4>, %triples: memref<4xi24>)
    -> (vector<2x4xi1>, vector<4xi4>, vector<4xi24>, memref<4xi4>, vector<2x3xi1>, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %true = arith.constant true
  %padded = vector.transfer_read %bits[%c0, %c0], %true : memref<2x3xi1>, vector<2x4xi1>

  %half = vector.constant_mask [2] : vector<4xi1>
  %sevens = arith.constant dense<7> : vector<4xi4>
  %masked = vector.maskedload %nibbles[%c0], %half, %sevens : memref<4xi4>, vector<4xi1>, vector<4xi4> into vector<4xi4>

  %all = vector.constant_mask [4] : vector<4xi1>
  %order = arith.constant dense<[3, 0, 2, 1]> : vector<4xi32>
  %zeros = arith.constant dense<0> : vector<4xi24>
  %gathered = vector.gather %triples[%c0] [%order], %all, %zeros
    : memref<4xi24>, vector<4xi32>, vector<4xi1>, vector<4xi24> into vector<4xi24>

  %twice = memref.alloc() : memref<4xi4>
  %pair = vector.load %nibbles[%c0] : memref<4xi4>, vector<2xi4>
  vector.store %pair, %twice[%c0] : memref<4xi4>, vector<2xi4>
  vector.compressstore %twice[%c2], %half, %masked : memref<4xi4>, vector<4xi1>, vector<4xi4>

  %cast = vector.type_cast %bits : memref<2x3xi1> to memref<vector<2x3xi1>>
  %whole = memref.load %cast[] : memref<vector<2x3xi1>>

  %floats = memref.alloca() : memref<2xf4E2M1FN>
  %halves = arith.constant dense<[0.5, 1.5]> : vector<2xf4E2M1FN>
  %zero = arith.constant 0.0 : f4E2M1FN
  vector.store %halves, %floats[%c0] : memref<2xf4E2M1FN>, vector<2xf4E2M1FN>
  %past_the_end = vector.transfer_read %floats[%c1], %zero : memref<2xf4E2M1FN>, vector<2xf4E2M1FN>
  %second = vector.extract %past_the_end[0] : f4E2M1FN from vector<2xf4E2M1FN>
  %wide = arith.extf %second : f4E2M1FN to f32
  return %padded, %masked, %gathered, %twice, %whole, %wide
    : vector<2x4xi1>, vector<4xi4>, vector<4xi24>, memref<4xi4>, vector<2x3xi1>, f32
}
