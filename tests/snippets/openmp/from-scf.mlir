// mlirplay 1
// arg: [[1, 2, 3], [4, 5, 6]]
// pipeline: --convert-scf-to-openmp
// finish: true
// targets: x86_64 riscv64 aarch64
// expect result: 21

func.func @total(%m: memref<?x?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %m, %c0 : memref<?x?xf32>
  %columns = memref.dim %m, %c1 : memref<?x?xf32>
  %total = scf.parallel (%i) = (%c0) to (%rows) step (%c1) init (%zero) -> f32 {
    %row = scf.for %j = %c0 to %columns step %c1 iter_args(%sum = %zero) -> f32 {
      %x = memref.load %m[%i, %j] : memref<?x?xf32>
      %next = arith.addf %sum, %x : f32
      scf.yield %next : f32
    }
    scf.reduce(%row : f32) {
    ^bb0(%a: f32, %b: f32):
      %sum = arith.addf %a, %b : f32
      scf.reduce.return %sum : f32
    }
  }
  return %total : f32
}
