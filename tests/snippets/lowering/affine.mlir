// mlirplay 1
// targets: all
// arg: 17
// expect result: 3
// expect result: 2
// expect result: 17
// expect result: 6

func.func @indices(%flat: index) -> (index, index, index, i32) {
  %row, %column = affine.delinearize_index %flat into (4, 5) : index, index
  %again = affine.linearize_index [%row, %column] by (4, 5) : index
  %sum = affine.parallel (%i) = (0) to (4) reduce ("addi") -> i32 {
    %n = arith.index_cast %i : index to i32
    affine.yield %n : i32
  }
  return %row, %column, %again, %sum : index, index, index, i32
}
