// mlirplay 1
// targets: all
// arg: random(2)
// pipeline: --affine-super-vectorize="virtual-vector-size=8 vectorize-reductions=true"
// finish: true
// expect verified: source

func.func @sum(%m: memref<96xf32>) -> f32 {
  %zero = arith.constant 0.0 : f32
  %r = affine.for %i = 0 to 96 iter_args(%sum = %zero) -> f32 {
    %x = affine.load %m[%i] : memref<96xf32>
    %next = arith.addf %sum, %x : f32
    affine.yield %next : f32
  }
  return %r : f32
}
