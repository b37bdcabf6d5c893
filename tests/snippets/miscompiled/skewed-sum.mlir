// mlirplay 1
// arg: [[1,2,3,4],[10,20,30,40],[100,200,300,400]]
// pipeline: --symbol-dce --affine-loop-tile=tile-size=2 --cse
// finish: true
// expect status: miscompiled
// expect pass: affine-loop-tile

// Each cell adds the cell above and to the right of it.
func.func @f(%m: memref<3x4xi32>) {
  affine.for %row = 1 to 3 {
    affine.for %col = 0 to 3 {
      %up = affine.load %m[%row - 1, %col + 1] : memref<3x4xi32>
      %here = affine.load %m[%row, %col] : memref<3x4xi32>
      %sum = arith.addi %up, %here : i32
      affine.store %sum, %m[%row, %col] : memref<3x4xi32>
    }
  }
  return
}
