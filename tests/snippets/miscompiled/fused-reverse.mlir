// mlirplay 1
// arg: [1,2,3,4]
// arg: [0,0,0,0]
// arg: [0,0,0,0]
// pipeline: --symbol-dce --scf-parallel-loop-fusion --cse
// finish: true
// expect status: miscompiled
// expect pass: scf-parallel-loop-fusion

// Doubles into a scratch buffer, and then reads it backwards through a second name.
func.func @f(%in: memref<4xi32>, %scratch: memref<4xi32>, %out: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %tmp = memref.alloc() : memref<4xi32>
  %res = memref.alloc() : memref<4xi32>
  memref.copy %scratch, %tmp : memref<4xi32> to memref<4xi32>
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    %x = memref.load %in[%i] : memref<4xi32>
    %y = arith.addi %x, %x : i32
    memref.store %y, %tmp[%i] : memref<4xi32>
  }
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    %j = arith.subi %c3, %i : index
    %v = vector.load %tmp[%j] : memref<4xi32>, vector<1xi32>
    vector.store %v, %res[%i] : memref<4xi32>, vector<1xi32>
  }
  memref.copy %res, %out : memref<4xi32> to memref<4xi32>
  return
}
