!three = memref<3xi32>

func.func @doubled(%m: !three) -> !three {
  %fresh = memref.alloc() : !three
  linalg.add ins(%m, %m : !three, !three) outs(%fresh : !three)
  return %fresh : !three
}
