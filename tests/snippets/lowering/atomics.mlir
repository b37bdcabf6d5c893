// mlirplay 1
// targets: all
// arg: [1, 2]
// expect argument 0: [3, 5]

func.func @update(%m: memref<2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %three = arith.constant 3.0 : f32
  %old = memref.atomic_rmw maximumf %three, %m[%c0] : (f32, memref<2xf32>) -> f32
  %other = memref.atomic_rmw addf %three, %m[%c1] : (f32, memref<2xf32>) -> f32
  return
}
