// mlirplay 1
// targets: aarch64
// pipeline: -test-lower-to-arm-sme -test-lower-to-llvm
// arg: 1.5
// expect result: 3

func.func @double(%x: f32) -> f32 {
  %c3 = arith.constant 3 : index
  %xs = vector.broadcast %x : f32 to vector<[4]xf32>
  %twos = arith.constant dense<2.0> : vector<[4]xf32>
  %tile = vector.outerproduct %xs, %twos : vector<[4]xf32>, vector<[4]xf32>
  %r = vector.extract %tile[%c3, %c3] : f32 from vector<[4]x[4]xf32>
  return %r : f32
}
