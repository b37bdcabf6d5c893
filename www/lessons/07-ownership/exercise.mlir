// mlirplay 1
// arg: [1, 2, 3]
// targets: all
// expect result: [2, 4, 6]
// expect argument 0: [1, 2, 3]
// expect diagnostics: none

!three = memref<3xi32>

func.func @doubled(%m: !three) -> !three {
  linalg.add ins(%m, %m : !three, !three) outs(%m : !three)
  return %m : !three
}
