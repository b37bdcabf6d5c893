// mlirplay 1
// entry: caller
// arg: [1, 2, 3]
// targets: all aarch64
// expect result: [2, 4, 6]
// expect result: [4, 8, 12]
// expect argument 0: [1, 2, 3]
// expect diagnostics: none

!three = memref<3xi32>

func.func @doubled(%m: !three) -> !three {
  linalg.add ins(%m, %m : !three, !three) outs(%m : !three)
  return %m : !three
}

// The rest checks your answer. Leave it as it is.

// Keeps two results at once, so each needs a buffer of its own.
func.func @caller(%m: !three) -> (!three, !three) {
  %once = call @doubled(%m) : (!three) -> !three
  %twice = call @doubled(%once) : (!three) -> !three
  return %once, %twice : !three, !three
}
