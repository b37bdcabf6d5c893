// mlirplay 1
// targets: aarch64
// vlen: 1024
// arg: 1
// expect status: crashed
// expect mentions: null pointer

// The signal's frame holds all of ZA.
func.func @crash(%x: i32) {
  %c0 = arith.constant 0 : index
  %tile = arm_sme.zero : vector<[4]x[4]xi32>
  %cell = vector.extract %tile[%c0, %c0] : i32 from vector<[4]x[4]xi32>
  %address = llvm.inttoptr %x : i32 to !llvm.ptr
  llvm.store volatile %cell, %address : i32, !llvm.ptr
  return
}
