// mlirplay 1
// targets: all aarch64
// arg: [1, 2, 3, 4]
// arg: [2, -32768, 6, -5]
// arg: [32767, 32767, 32767, 32767]
// expect result: [0, 0, 0, 4]

func.func @where_it_carries(%m: memref<4xbf16>, %a: vector<4xi16>, %b: vector<4xi16>) -> vector<4xbf16> {
  %c0 = arith.constant 0 : index
  %from = arith.constant dense<[1, 0, 2, 3]> : vector<4xi32>
  %zeros = arith.constant dense<0.0> : vector<4xbf16>
  %sums, %carries = arith.addui_extended %a, %b : vector<4xi16>, vector<4xi1>
  %r = vector.gather %m[%c0] [%from], %carries, %zeros : memref<4xbf16>, vector<4xi32>, vector<4xi1>, vector<4xbf16> into vector<4xbf16>
  return %r : vector<4xbf16>
}
