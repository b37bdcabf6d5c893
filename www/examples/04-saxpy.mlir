// mlirplay 1
// title: Update in place
// description: y += a·x on memrefs of any length: the result is a changed argument.
// arg: 0.5
// arg: [2, 4, 6, 8, 10]
// arg: [100, 200, 300, 400, 500]
// targets: all
// expect argument 2: [101, 202, 303, 404, 505]

// Nothing is returned: the function writes into %y.
// The length is dynamic, so give both lists more elements if you like.
func.func @saxpy(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %length = memref.dim %x, %c0 : memref<?xf32>
  %room = memref.dim %y, %c0 : memref<?xf32>
  %same = arith.cmpi eq, %length, %room : index
  cf.assert %same, "x and y differ in length"

  affine.for %i = 0 to %length {
    %xi = affine.load %x[%i] : memref<?xf32>
    %yi = affine.load %y[%i] : memref<?xf32>
    %scaled = arith.mulf %a, %xi : f32
    %sum = arith.addf %scaled, %yi : f32
    affine.store %sum, %y[%i] : memref<?xf32>
  }
  return
}
