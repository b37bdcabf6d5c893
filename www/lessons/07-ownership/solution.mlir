!three = memref<3xi32>

func.func @doubled(%m: !three) -> !three {
  %fresh = memref.alloc() : !three
  linalg.add ins(%m, %m : !three, !three) outs(%fresh : !three)
  return %fresh : !three
}

// The rest checks your answer. Leave it as it is.

// Keeps two results at once, so each needs a buffer of its own.
func.func @caller(%m: !three) -> (!three, !three) {
  %once = call @doubled(%m) : (!three) -> !three
  %twice = call @doubled(%once) : (!three) -> !three
  return %once, %twice : !three, !three
}
