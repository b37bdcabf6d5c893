// mlirplay 1
// caller: @exercise.c
// targets: all aarch64
// expect output: freed 2 blocks, leaked 0

!three = memref<3xi32>
!two = memref<2xi32, strided<[1], offset: 1>>

memref.global "private" constant @primes : !three
    = dense<[2, 3, 5]>

func.func @five(%m: !three)
    -> (!three, !three, !two, !three, !three)
    attributes {llvm.emit_c_interface} {
  %a = memref.get_global @primes : !three
  %b = memref.alloc() : !three
  linalg.add ins(%m, %a : !three, !three) outs(%b : !three)
  %c = memref.subview %b[1] [2] [1] : !three to !two
  %e = memref.alloc() {alignment = 64} : !three
  linalg.mul ins(%m, %a : !three, !three) outs(%e : !three)
  return %a, %b, %c, %m, %e
      : !three, !three, !two, !three, !three
}
