// mlirplay 1
// targets: riscv64 aarch64
// vlen: 256
// arg: [0, 0.5, 1, 1.5, 2]
// expect argument 0: [0, 0.47942555, 0.84147096, 0.997495, 0.9092974]

func.func @sines(%m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %x = vector.transfer_read %m[%c0], %zero : memref<?xf32>, vector<[4]xf32>
  %sines = math.sin %x : vector<[4]xf32>
  vector.transfer_write %sines, %m[%c0] : vector<[4]xf32>, memref<?xf32>
  return
}
