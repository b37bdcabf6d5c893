// mlirplay 1
// targets: all
// arg: [256, 1.5, -3]
// expect result: [256, 2.5, -2]
// expect result: 16
// expect result: true
// expect output: 1.5

memref.global "private" constant @ones : memref<3xbf16> = dense<1.0>
func.func @compute(%x: vector<3xbf16>) -> (vector<3xbf16>, bf16, i1) {
  %c0 = arith.constant 0 : index
  %global = memref.get_global @ones : memref<3xbf16>
  %ones = vector.load %global[%c0] : memref<3xbf16>, vector<3xbf16>
  %sum = arith.addf %x, %ones : vector<3xbf16>
  %first = vector.extract %x[0] : bf16 from vector<3xbf16>
  %second = vector.extract %x[1] : bf16 from vector<3xbf16>
  %root = math.sqrt %first : bf16
  %is_less = arith.cmpf olt, %second, %first : bf16
  vector.print %second : bf16
  return %sum, %root, %is_less : vector<3xbf16>, bf16, i1
}
