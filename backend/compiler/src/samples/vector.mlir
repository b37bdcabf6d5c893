func.func @main(%rows: memref<2x4xf64>, %scale: f64) {
  %c0 = arith.constant 0 : index
  %block = vector.transfer_read %rows[%c0, %c0], %scale : memref<2x4xf64>, vector<2x4xf64>
  %scales = vector.broadcast %scale : f64 to vector<2x4xf64>
  %scaled = arith.mulf %block, %scales : vector<2x4xf64>
  vector.print %scaled : vector<2x4xf64>
  return
}

func.func @unused() {
  return
}
