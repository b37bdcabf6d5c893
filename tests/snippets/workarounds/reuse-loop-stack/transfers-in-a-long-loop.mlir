// mlirplay 1
// targets: all
// arg: 50000
// arg: 4x4xf32=0
// expect result: 50000

func.func @count(%times: index, %tile: memref<?x?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0.0 : f32
  %ones = arith.constant dense<1.0> : vector<32x16xf32>
  scf.for %i = %c0 to %times step %c1 {
    %old = vector.transfer_read %tile[%c0, %c0], %pad : memref<?x?xf32>, vector<32x16xf32>
    %new = arith.addf %old, %ones : vector<32x16xf32>
    vector.transfer_write %new, %tile[%c0, %c0] : vector<32x16xf32>, memref<?x?xf32>
  }
  %r = memref.load %tile[%c1, %c1] : memref<?x?xf32>
  return %r : f32
}
